import shutil
from types import SimpleNamespace

import pytest

from capsight.core.words import Split
from capsight.services.importing import import_paths, remove_paths
from capsight.services.projects import find_project
from capsight.services.starting.choosing import first_to_box
from tests.api.conftest import Reviewer
from tests.samples import caption_file, folder_of, stored_images

NAMES = [f"{number:02}.jpg" for number in range(40)]
BOX = (0, 0, 20, 20)


@pytest.fixture
def start(home, client, tmp_path):
    """Cats everywhere, and a zebra in 37, 38 and 39. 38 copies a test image, and 01 copies 00."""
    photos, test = folder_of(tmp_path / "photos", *NAMES), folder_of(tmp_path / "test", "t.jpg")
    shutil.copy(test / "t.jpg", photos / "38.jpg")
    shutil.copy(photos / "00.jpg", photos / "01.jpg")
    captions = {name: ["Two zebras" if name > "37" else "A cat on the beach"] for name in NAMES}
    captions["t.jpg"] = ["A giraffe"]
    import_paths(home, "p", [test], split=Split.TEST)
    import_paths(home, "p", [photos, caption_file(tmp_path / "captions.json", captions)])
    images = {path.name: image.id for path, image in stored_images(home).items()}
    return Reviewer(client, SimpleNamespace(name="p", images=images, labels={}))


def name(start, *names):
    added = start.client.post(f"{start.root}/labels", json={"names": names}).json()
    start.toys.labels |= {label["name"]: label["id"] for label in added}


def chosen(start):
    return [card["name"] for card in start.get("/start/images")]


def test_suggestions_come_from_training_captions_and_leave_once_taken(start):
    suggested = [(label["name"], label["images"]) for label in start.get("/start/labels")]
    assert suggested == [("cat", 37), ("zebra", 3), ("beach", 37)]
    name(start, "Cats")
    assert [label["name"] for label in start.get("/start/labels", limit=1)] == ["zebra"]


def test_the_order_covers_rare_labels_shuns_copies_and_holds_while_people_work(start):
    name(start, "cat", "zebra")
    order = chosen(start)
    assert {"37.jpg", "39.jpg"} <= set(order[:4])
    assert set(NAMES) - set(order) in ({"38.jpg", "00.jpg"}, {"38.jpg", "01.jpg"})
    assert len(order) == 38
    start.decide(order[0], "add", after=("cat", BOX))
    assert chosen(start) == order
    start.decide(order[0], "complete")
    assert chosen(start) == order[1:]
    pages = [start.get("/images", offset=offset, limit=15)["items"] for offset in (0, 15, 30)]
    queued = [card["name"] for page in pages for card in page]
    assert (queued[:37], sorted(queued)) == (order[1:], NAMES)


def test_progress_says_when_there_is_enough(start):
    def stage():
        return start.get("/start")["stage"]

    assert stage() == "naming"
    name(start, "cat", "zebra")
    start.decide(NAMES[0], "add", after=("cat", BOX))
    assert stage() == "boxing"
    start.decide(NAMES[0], "complete")
    assert "29 more images and 2 more labels" in start.get("/start")["advice"]
    for number, image in enumerate(NAMES[1:30]):
        assert stage() == "few"
        if number < 9:
            start.decide(image, "add", after=("cat" if number < 4 else "zebra", BOX))
        start.decide(image, "complete")
    assert stage() == "enough"
    assert [label["boxes"] for label in start.get("/start")["labels"]] == [5, 5]


def test_images_without_captions_are_chosen_and_later_ones_join_them(home, tmp_path):
    def first():
        with home.db.read() as session:
            return first_to_box(session, find_project(session, "p"), 9)

    import_paths(home, "p", [folder_of(tmp_path / "test", "t.jpg")], split=Split.TEST)
    assert first() == []
    import_paths(home, "p", [folder_of(tmp_path / "one", "a.jpg")])
    assert first() == [2]
    import_paths(home, "p", [folder_of(tmp_path / "two", "b.jpg", "c.jpg")])
    assert sorted(first()) == [2, 3, 4]
    import_paths(home, "p", [tmp_path / "one"], split=Split.TEST)
    assert sorted(first()) == [3, 4]
    remove_paths(home, "p", [tmp_path / "two" / "b.jpg"])
    assert first() == [4]
