import math
import os
from pathlib import Path

import pytest

from capsight.core.errors import InputError
from capsight.core.words import Split
from capsight.services import image_files
from capsight.services.importing import images, import_paths
from capsight.services.info import project_info
from tests.samples import (
    box_document,
    box_file,
    caption_file,
    decide,
    every_row,
    folder_of,
    noted,
    notes_of,
    picture,
    save,
    stored_boxes,
    stored_captions,
    stored_images,
    write_json,
)

CAT, DOG = ("cat", [1, 2, 10, 20]), ("dog", [30, 30, 10, 10])
CAT_BOX, DOG_BOX = ("cat", (1, 2, 11, 22)), ("dog", (30, 30, 40, 40))


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    folder_of(folder / "photos", "a.jpg", "b.jpg", "c.jpg")
    box_file(folder / "boxes.json", {"a.jpg": [CAT, DOG], "b.jpg": []})
    caption_file(folder / "captions.json", {"a.jpg": ["a cat", "a dog"], "c.jpg": []})
    return folder


@pytest.mark.parametrize(
    "commands",
    [
        ["."],
        ["captions.json boxes.json photos"],
        ["photos", "boxes.json", "captions.json"],
        ["boxes.json", "captions.json", "photos"],
        ["photos/a.jpg", ". photos", "photos"],
    ],
    ids=str,
)
def test_any_order_gives_one_result_and_repeating_changes_nothing(home, data, commands):
    def run():
        return [import_paths(home, "p", [data / n for n in names.split()]) for names in commands]

    run()
    a, b, c = (data / "photos" / name for name in ("a.jpg", "b.jpg", "c.jpg"))
    assert list(stored_images(home)) == [a, b, c]
    assert stored_boxes(home) == {a: [CAT_BOX, DOG_BOX], b: []}
    assert stored_captions(home) == {a: ["a cat", "a dog"]}
    rows = every_row(home)
    assert [notes_of(report) for report in run()] == [{}] * len(commands)
    assert every_row(home) == rows


def test_a_folder_reached_through_a_link_is_not_doubled(home, data, tmp_path):
    (tmp_path / "outer").mkdir()
    (tmp_path / "outer" / "link").symlink_to(data / "photos")
    import_paths(home, "p", [tmp_path / "outer", data / "photos"])
    assert import_paths(home, "p", [data]).images_unchanged == len(stored_images(home)) == 3


def test_the_home_inside_a_folder_is_not_imported(home, data):
    save(home.cache / "thumbnail.jpg")
    assert notes_of(import_paths(home, "p", [data.parent])) == {}
    assert len(stored_images(home)) == 3


def test_a_changed_box_file_replaces_its_own_boxes_but_no_decision(home, data):
    import_paths(home, "p", [data])
    a, added = data / "photos" / "a.jpg", ("cat", (50, 5, 60, 15))
    decide(home, a, "add", after=added)
    decide(home, a, "reject", before=DOG_BOX)
    box_file(data / "boxes.json", {"a.jpg": [DOG, ("cat", [5, 5, 5, 5])]})
    import_paths(home, "p", [data / "boxes.json"])
    assert stored_boxes(home) == {a: [("cat", (5, 5, 10, 10)), added]}


def test_correcting_a_category_s_name_leaves_no_stray_label(home, data):
    box_file(data / "boxes.json", {"a.jpg": [CAT]}, labels=("cat", "dgo"))
    import_paths(home, "p", [data])
    box_file(data / "boxes.json", {"a.jpg": [DOG]}, labels=("Cat", "dog"))
    assert import_paths(home, "p", [data]).labels_added == ["dog"]
    assert project_info(home, "p").labels == ["cat", "dog"]


def test_changed_pixels_are_flagged_until_the_image_has_new_boxes(home, data):
    import_paths(home, "p", [data])
    a = data / "photos" / "a.jpg"
    digest = stored_images(home)[a].digest
    save(a, picture("new"))
    os.utime(data / "photos" / "b.jpg", (1, 1))
    report = import_paths(home, "p", [data])
    assert (report.images_changed, report.images_unchanged) == (1, 2)
    assert stored_images(home)[a].digest != digest
    box_file(data / "boxes.json", {"a.jpg": [CAT, DOG], "b.jpg": [CAT]})
    import_paths(home, "p", [data])
    assert project_info(home, "p").changed_images == [str(a)]
    box_file(data / "boxes.json", {"a.jpg": [DOG]})
    import_paths(home, "p", [data])
    assert project_info(home, "p").changed_images == []


def test_bad_files_in_a_folder_are_reported_and_the_rest_is_imported(home, data):
    whole = (data / "photos" / "c.jpg").read_bytes()
    (data / "photos" / "c.jpg").write_bytes(whole[:-300])
    (data / "broken.json").write_text("{")
    (data / "a.xml").write_text("<annotation/>")
    report = import_paths(home, "p", [data])
    assert (report.images_added, report.refused) == (2, [])
    assert (noted(report, "cannot be imported"), noted(report, "not a kind of file")) == (2, 1)
    assert len(stored_boxes(home)) == 2


def test_a_bad_file_that_was_named_is_refused_and_keeps_its_earlier_boxes(home, data):
    import_paths(home, "p", [data])
    (data / "boxes.json").write_text('{"images": [')
    save(data / "photos" / "d.jpg")
    report = import_paths(home, "p", [data / "boxes.json", data / "photos"])
    assert "boxes.json is not valid JSON" in report.refused[0]
    assert (report.images_added, project_info(home, "p").boxes) == (1, 2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere", "does not exist"),
        ("empty", "holds nothing"),
        ("set.zip", "not a kind of file Capsight reads"),
        ("other.json", "not a kind of file Capsight reads"),
        ("fake.jpg", "not an image"),
    ],
)
def test_with_nothing_to_import_no_project_is_made(home, tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    for file in ("set.zip", "fake.jpg"):
        (tmp_path / file).write_bytes(b"PK\x03\x04")
    write_json(tmp_path / "other.json", {"shapes": []})
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        import_paths(home, "p", [tmp_path / name])
    assert every_row(home)["projects"] == []


@pytest.mark.parametrize("name", ["", "..", "a/b", "photos/", "a b", "a?b", "p\n", "x" * 65])
def test_a_project_s_name_is_safe_in_a_url(home, data, name):
    with pytest.raises(InputError, match="cannot name a project"):
        import_paths(home, name, [data])


def test_odd_boxes_are_put_right_and_counted(home, data):
    odd = [[70, 50, 20, 20], [11, 22, -10, -20], [5, 5, 0, 9], [90, 5, 5, 5], [math.nan, 1, 2, 3]]
    document = box_document({"a.jpg": [DOG, DOG, *(("cat", bbox) for bbox in odd)]})
    document["annotations"].append({"image_id": 99, "category_id": 0, "bbox": CAT[1]})
    write_json(data / "boxes.json", document)
    report = import_paths(home, "p", [data])
    assert list(stored_boxes(home).values()) == [[DOG_BOX, ("cat", (70, 50, 80, 60)), CAT_BOX]]
    words = ("Clipped", "Ordered", "no area", "finite", "repeats", "`image_id`")
    assert [noted(report, word) for word in words] == [1, 1, 2, 1, 1, 1]


def test_an_image_of_another_shape_does_not_become_checked_and_empty(home, data):
    save(data / "photos" / "a.jpg", picture(0, (60, 60)))
    assert noted(import_paths(home, "p", [data]), "shape") == 1
    assert list(stored_boxes(home)) == [data / "photos" / "b.jpg"]


def test_images_that_come_later_are_picked_up_by_repeating(home, data):
    report = import_paths(home, "p", [data / "photos" / "b.jpg", data / "boxes.json"])
    assert report.files[0].notes[0].about == ["a.jpg"]
    import_paths(home, "p", [data / "photos"])
    assert import_paths(home, "p", [data / "boxes.json"]).files[0].boxes == 2


def test_labels_restrict_and_declare(home, data):
    report = import_paths(home, "p", [data], labels=[" Cat", "bird", ""])
    assert project_info(home, "p").labels == ["cat", "bird"]
    assert stored_boxes(home)[data / "photos" / "a.jpg"] == [CAT_BOX]
    assert [note.about for note in report.notes] == [["bird"]]
    (looked_for,) = (row.label_ids for row in every_row(home)["annotation_files"] if row.label_ids)
    assert len(looked_for) == 1


def test_only_an_explicit_split_moves_images(home, data):
    def splits():
        return [image.split for image in stored_images(home).values()]

    import_paths(home, "p", [data / "photos"])
    assert import_paths(home, "p", [data / "boxes.json"], split=Split.TEST).images_moved == 2
    import_paths(home, "p", [data])
    assert splits() == ["test", "test", "train"]
    import_paths(home, "p", [data / "photos" / "a.jpg", data / "boxes.json"], split=Split.TRAIN)
    assert splits() == ["train", "test", "train"]


def test_a_copy_across_the_splits_is_reported(home, tmp_path):
    copy = save(tmp_path / "one" / "copy.jpg", picture(1, (160, 120)), quality=60)
    held = save(tmp_path / "two" / "held.png", picture(1, (320, 240)))
    import_paths(home, "p", [folder_of(copy.parent, "other.jpg")])
    report = import_paths(home, "p", [held], split=Split.TEST)
    assert [note.about for note in report.notes] == [[f"{copy} = {held}"]]


def test_a_test_folder_that_goes_to_training_and_a_lost_image_are_reported(home, tmp_path):
    folder = folder_of(tmp_path / "set", "train/a.jpg", "test/b.jpg")
    assert noted(import_paths(home, "p", [folder]), "--split test") == 1
    (folder / "train" / "a.jpg").unlink()
    assert noted(import_paths(home, "p", [folder]), "are gone") == 1


def test_an_interrupted_import_resumes_without_decoding_again(home, data, monkeypatch):
    def interrupt(stage, done, total):
        if (stage, done) == ("Checking images", 2):
            raise KeyboardInterrupt

    monkeypatch.setattr(images, "BATCH", 2)
    with pytest.raises(KeyboardInterrupt):
        import_paths(home, "p", [data], progress=interrupt)
    decoded, inspect = [], image_files.inspect_image
    monkeypatch.setattr(image_files, "inspect_image", lambda f: decoded.append(f) or inspect(f))
    import_paths(home, "p", [data])
    assert [Path(file).name for file in decoded] == ["c.jpg"]
    assert (project_info(home, "p").images, project_info(home, "p").boxes) == (3, 2)
