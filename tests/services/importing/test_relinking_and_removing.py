import shutil

import pytest

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.services.importing import import_paths, relink_folder, remove_paths
from capsight.services.info import project_info
from tests.samples import (
    box_file,
    decide,
    every_row,
    folder_of,
    picture,
    save,
    stored_boxes,
    stored_images,
)

NAMES = ("photos/a.jpg", "photos/b.jpg", "photos/c.jpg", "photos/d.jpg")
ADDED = ("dog", (5, 5, 15, 15))


@pytest.fixture
def old(home, tmp_path):
    folder = folder_of(tmp_path / "old", *NAMES)
    box_file(folder / "boxes.json", {"a.jpg": [("cat", [1, 2, 10, 20])]})
    import_paths(home, "p", [folder])
    return folder


@pytest.mark.parametrize(("source", "target"), [("old", "new"), ("old/photos", "old/pictures")])
def test_relinking_keeps_boxes_and_decisions(home, old, tmp_path, source, target):
    decide(home, old / "photos" / "b.jpg", "add", after=ADDED)
    before = stored_boxes(home)
    (tmp_path / source).rename(tmp_path / target)
    assert relink_folder(home, "p", tmp_path / source, tmp_path / target).images == 4
    assert all(path.is_file() for path in stored_images(home))
    assert list(stored_boxes(home).values()) == list(before.values())
    rows = every_row(home)
    import_paths(home, "p", [tmp_path / target.split("/")[0]])
    assert every_row(home) == rows
    assert project_info(home, "p").missing_folders == []


def test_relinking_reports_what_differs_or_is_missing(home, old, tmp_path):
    new = shutil.copytree(old, tmp_path / "new", copy_function=shutil.copyfile)
    save(new / NAMES[0], picture("edited"))
    (new / NAMES[1]).unlink()
    report = relink_folder(home, "p", old, new)
    assert (report.changed, report.left) == ([str(new / NAMES[0])], [str(old / NAMES[1])])
    assert project_info(home, "p").changed_images == report.changed


def test_relinking_refuses_other_pictures_and_a_second_copy(home, old, tmp_path):
    other = tmp_path / "other"
    for name in NAMES:
        save(other / name, picture(name))
    rows = every_row(home)
    with pytest.raises(InputError, match="Only 0 of the 4"):
        relink_folder(home, "p", old, other)
    assert every_row(home) == rows
    import_paths(home, "p", [other])
    with pytest.raises(ConflictError, match="capsight remove"):
        relink_folder(home, "p", old, other)


def test_removing_undoes_an_import(home, old, tmp_path):
    rows = every_row(home)
    extra = folder_of(tmp_path / "old-extra", "e.jpg")
    box_file(extra / "boxes.json", {"e.jpg": [], "a.jpg": []}, labels=("cat", "bird"))
    import_paths(home, "p", [extra])
    report = remove_paths(home, "p", [extra])
    assert (report.images, len(report.files), report.labels) == (1, 1, ["bird"])
    # All that is left of it is the mark that tells a running server to read the images again.
    assert every_row(home) == rows | {"image_changes": [(1, 1)]}
    assert (extra / "e.jpg").exists()


def test_removing_never_drops_a_decision(home, old):
    decide(home, old / NAMES[1], "add", after=ADDED)
    rows = every_row(home)
    with pytest.raises(ConflictError, match=r"b\.jpg"):
        remove_paths(home, "p", [old])
    assert every_row(home) == rows
    assert remove_paths(home, "p", [old / "boxes.json", old / NAMES[2]]).labels == ["cat"]
    assert stored_boxes(home) == {old / NAMES[1]: [ADDED]}


def test_a_path_that_was_never_imported_is_explained(home, old, tmp_path):
    with pytest.raises(NotFoundError, match="capsight info p"):
        remove_paths(home, "p", [old, tmp_path / "typo"])
    with pytest.raises(NotFoundError, match="capsight info p"):
        relink_folder(home, "p", tmp_path / "typo", old)
    assert len(stored_images(home)) == 4


def test_importing_a_moved_folder_points_to_relinking(home, old, tmp_path):
    before = list(stored_boxes(home).values())
    new = old.rename(tmp_path / "new")
    (note,) = import_paths(home, "p", [new]).notes
    assert ("capsight relink" in note.message, note.count) == (True, 4)
    remove_paths(home, "p", [new])
    relink_folder(home, "p", old, new)
    assert list(stored_images(home)) == [new / name for name in NAMES]
    assert list(stored_boxes(home).values()) == before
