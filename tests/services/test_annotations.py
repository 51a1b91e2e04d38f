import pytest

from capsight.services.annotations import load_annotations
from capsight.services.importing import import_paths, remove_paths
from capsight.services.projects import find_project, labels_of
from tests.samples import (
    box_file,
    caption_file,
    decide,
    folder_of,
    stored_boxes,
    stored_captions,
    stored_images,
)

CAT, DOG = ("cat", (0, 0, 10, 10)), ("dog", (0, 0, 30, 30))


@pytest.fixture
def image(home, tmp_path):
    folder = folder_of(tmp_path / "photos", "a.jpg", "b.jpg")
    box_file(folder / "boxes.json", {"a.jpg": [CAT, DOG], "b.jpg": []})
    import_paths(home, "p", [folder])
    return folder / "a.jpg"


def complete(home):
    with home.db.read() as session:
        project = find_project(session, "p")
        names = {label.id: label.name for label in labels_of(session, project)}
        annotations = load_annotations(session, project).values()
    return [{names[label] for label in said.complete} for said in annotations]


def test_the_later_file_counts_for_its_own_labels_only(home, image, tmp_path):
    smaller = ("cat", (0, 0, 5, 5))
    later = box_file(tmp_path / "later.json", {"a.jpg": [smaller]}, labels=("cat", "bird"))
    import_paths(home, "p", [later])
    import_paths(home, "p", [image.parent])
    assert stored_boxes(home)[image] == [DOG, smaller]
    assert complete(home) == [{"cat", "dog", "bird"}, {"cat", "dog"}]
    remove_paths(home, "p", [later])
    assert stored_boxes(home)[image] == [CAT, DOG]


def test_an_undone_decision_no_longer_counts(home, image):
    rejection = decide(home, image, "reject", before=CAT)
    assert stored_boxes(home)[image] == [DOG]
    decide(home, image, "undo", undoes=rejection)
    assert stored_boxes(home)[image] == [CAT, DOG]


def test_a_caption_that_two_files_give_counts_once(home, image, tmp_path):
    first = caption_file(tmp_path / "first.json", {"a.jpg": ["one", "two"]})
    second = caption_file(tmp_path / "second.json", {"a.jpg": ["two", "three"]})
    import_paths(home, "p", [first, second])
    assert stored_captions(home) == {image: ["one", "two", "three"]}


def test_only_the_project_s_own_and_the_chosen_images_are_loaded(home, image):
    import_paths(home, "other", [image.parent])
    ours, theirs = (stored_images(home, project)[image].id for project in ("p", "other"))
    with home.db.read() as session:
        assert list(load_annotations(session, find_project(session, "p"), [ours, theirs])) == [ours]


def test_a_broken_box_is_not_taught_as_background(home, image):
    box_file(image.parent / "boxes.json", {"a.jpg": [CAT, ("dog", None)], "b.jpg": []})
    import_paths(home, "p", [image.parent])
    assert stored_boxes(home)[image] == [CAT]
    assert complete(home) == [{"cat"}, {"cat", "dog"}]


def test_two_people_may_write_the_same_caption(home, image, tmp_path):
    import_paths(home, "p", [caption_file(tmp_path / "same.json", {"a.jpg": ["a cat", "a cat"]})])
    assert stored_captions(home) == {image: ["a cat", "a cat"]}
