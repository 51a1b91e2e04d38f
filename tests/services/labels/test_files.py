"""Importing and exporting after labels have changed."""

import json

import pytest

from capsight.services.exporting import export_coco
from capsight.services.importing import import_paths, remove_paths
from capsight.services.labels import editing
from capsight.services.labels.tallies import list_labels
from tests.samples import box_file, every_row, folder_of, stored_boxes

BOX, OTHER = [0, 0, 20, 20], [40, 20, 20, 20]
BOXES = {"a.jpg": [("cat", BOX), ("dog", OTHER)], "b.jpg": [("cat", BOX), ("dog", BOX)]}
LABELS = ("cat", "dog", "bird")


@pytest.fixture
def paths(home, tmp_path):
    given = [
        folder_of(tmp_path / "photos", "a.jpg", "b.jpg", "c.jpg"),
        box_file(tmp_path / "boxes.json", BOXES, labels=LABELS),
    ]
    import_paths(home, "p", given)
    return given


def counts(home):
    return {label.name: label.boxes for label in list_labels(home, "p").labels}


def labels_on(home, name):
    (boxes,) = (boxes for path, boxes in stored_boxes(home).items() if path.name == name)
    return [label for label, _ in boxes]


def swap(home):
    for old, new in (("cat", "spare"), ("dog", "cat"), ("spare", "dog")):
        editing.rename_label(home, "p", old, new)


def rename_and_reuse(home):
    editing.rename_label(home, "p", "cat", "lion")
    editing.add_labels(home, "p", ["cat"])


@pytest.mark.parametrize(
    "change",
    [
        lambda home: editing.rename_label(home, "p", "cat", "lion"),
        lambda home: editing.merge_labels(home, "p", "cat", "dog"),
        lambda home: editing.remove_label(home, "p", "bird"),
        rename_and_reuse,
        swap,
    ],
)
def test_importing_a_file_with_the_old_names_again_changes_nothing(home, paths, change):
    change(home)
    rows, names, first = every_row(home), list(counts(home)), labels_on(home, "a.jpg")
    assert not import_paths(home, "p", paths).labels_added
    assert every_row(home) == rows
    for spare in ([], [("cat", OTHER)]):  # A changed file keeps its meaning, every time.
        box_file(paths[1], {**BOXES, "c.jpg": [("cat", BOX), *spare]}, labels=LABELS)
        import_paths(home, "p", paths)
        assert (list(counts(home)), labels_on(home, "a.jpg")) == (names, first)


def test_a_new_file_may_use_either_name(home, paths, tmp_path):
    editing.rename_label(home, "p", "cat", "lion")
    more = box_file(tmp_path / "more.json", {"c.jpg": [("cat", BOX), ("dog", OTHER)]})
    report = import_paths(home, "p", [more], labels=["lion"])
    assert (labels_on(home, "c.jpg"), report.notes) == (["lion"], [])


def test_a_file_that_waits_for_its_images_follows_a_rename(home, paths, tmp_path):
    import_paths(home, "p", [box_file(tmp_path / "early.json", {"d.jpg": [("cat", BOX)]})])
    swap(home)
    import_paths(home, "p", [folder_of(tmp_path / "late", "d.jpg")])
    assert labels_on(home, "d.jpg") == ["dog"]


def test_new_boxes_bring_a_removed_label_back(home, paths, tmp_path):
    editing.remove_label(home, "p", "bird")
    more = box_file(tmp_path / "more.json", {"c.jpg": [("bird", BOX)]}, labels=LABELS)
    assert import_paths(home, "p", [more]).labels_added == ["bird"]
    assert counts(home)["bird"] == 1


def test_a_merge_is_exported_and_outlasts_its_file(home, paths, tmp_path):
    editing.merge_labels(home, "p", "cat", "dog")
    editing.rename_label(home, "p", "dog", "pet")
    assert export_coco(home, "p", tmp_path / "out").boxes == 3
    written = json.loads((tmp_path / "out" / "boxes-train.json").read_text())
    assert [category["name"] for category in written["categories"]] == ["pet", "bird"]
    remove_paths(home, "p", [paths[1]])
    assert counts(home) == {"pet": 0}
    import_paths(home, "p", paths)
    assert counts(home) == {"pet": 3, "bird": 0}
