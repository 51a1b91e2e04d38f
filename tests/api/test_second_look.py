import shutil
import uuid

import pytest

from capsight.core.boxes import iou
from capsight.core.progress import silent
from capsight.core.words import MismatchKind
from capsight.services.home import Home
from capsight.services.second_look import dossier
from capsight.services.second_look.chore import look_again
from capsight.services.second_look.flags import Wanted, list_flags
from tests.seeding_second import box_images, mislabel, misplace, paint, seed_gold
from tests.seeding_views import add_images, add_labels, add_round, move_to_test

ROOT = "/api/projects/world"


@pytest.fixture
def world(home):
    return seed_gold(home)


@pytest.fixture
def flags(client):
    def get(**query):
        response = client.get(f"{ROOT}/second-look", params=query)
        assert response.status_code == 200, response.text
        return response.json()

    return get


@pytest.fixture
def decide(client):
    def post(image_id, **fields):
        body = {"key": uuid.uuid4().hex, "image_id": image_id, **fields}
        response = client.post(f"{ROOT}/decisions", json=body)
        assert response.status_code == 200, response.text
        return response.json()["id"]

    return post


def first_box(world, image_id):
    label, box, _ = world.objects[image_id][0]
    return {"label_id": label, "box": list(box)}


@pytest.mark.parametrize("captions", [True, False])
def test_planted_mistakes_are_flagged_explained_and_fixed(home, flags, decide, captions):
    world = seed_gold(home, captions=captions)
    named, moved = world.images[:2]
    true_label, wrong_label = mislabel(home, world, named)
    true_box = misplace(home, world, moved)
    mislabel(home, world, world.test_images[0])

    page = flags()
    by_image = {flag["crop"]["image_id"]: flag for flag in page["items"]}
    assert (page["open"], set(by_image)) == (2, {named, moved})
    assert page["checked"] == sum(len(world.objects[image]) for image in world.images[:36])
    label, place = by_image[named], by_image[moved]
    assert (label["kind"], label["fix"]["after"]["label_id"]) == ("label", true_label)
    assert ("captions" in label["reason"]) == captions
    assert place["kind"] == "place"
    assert iou(place["fix"]["after"]["box"], true_box).item() > 0.7
    assert [each["label_id"] for each in label["examples"]] == [true_label, wrong_label]
    for examples in label["examples"]:
        assert len({crop["image_id"] for crop in examples["crops"]} - {named}) == 4
        for crop in examples["crops"]:
            assert crop["image_id"] in world.images
            shown = (examples["label_id"], tuple(crop["box"]))
            assert shown in [each[:2] for each in world.objects[crop["image_id"]]]
    assert label in flags(label=wrong_label)["items"]
    assert flags(offset=1)["items"] == page["items"][1:]

    fixes = [decide(image, **flag["fix"]) for image, flag in by_image.items()]
    assert flags()["items"] == []
    decide(next(iter(by_image)), kind="undo", undoes=fixes[0])
    assert [flag["key"] for flag in flags()["items"]] == [page["items"][0]["key"]]


def test_a_wrong_decision_is_flagged_at_once(world, flags, decide):
    assert flags()["open"] == 0
    clear = [i for i in world.images[36:] if world.objects[i][0][2] is None]
    relabelled, rejected, denied = clear[:3]
    box = first_box(world, relabelled)
    other = min(set(world.labels.values()) - {one for one, _, _ in world.objects[relabelled]})
    decide(relabelled, kind="relabel", before=box, after={**box, "label_id": other})
    decide(rejected, kind="reject", before=first_box(world, rejected))
    decide(denied, kind="absent", label_ids=[first_box(world, denied)["label_id"]])
    decide(clear[3], kind="confirm", after=first_box(world, clear[3]))

    found = {flag["crop"]["image_id"]: flag for flag in flags()["items"]}
    kinds = {image: flag["kind"] for image, flag in found.items()}
    assert kinds == {relabelled: "label", rejected: "rejection", denied: "absence"}
    for image, flag in found.items():
        assert flag["fix"]["after"] == first_box(world, image)
        decide(image, **flag["fix"])
    assert flags()["open"] == 0


def test_a_rejection_is_judged_after_a_round_has_learned_it(home, world, flags, decide):
    wrong, spare = [i for i in world.images[36:] if world.objects[i][0][2] is None][:2]
    box = first_box(world, spare)
    for image in (wrong, spare):
        decide(image, kind="reject", before=first_box(world, image))
    decide(spare, kind="add", after={**box, "box": [*box["box"][:3], box["box"][3] - 7]})
    world.objects[wrong] = [(*world.objects[wrong][0][:2], MismatchKind.NOT_DETECTED)]
    add_round(home, world)
    assert [flag["crop"]["image_id"] for flag in flags()["items"]] == [wrong]


def test_a_dismissal_outlasts_rounds_and_can_be_undone(home, world, client, flags):
    mislabel(home, world, world.images[0])
    [flag] = flags()["items"]
    address = f"{ROOT}/second-look/dismissals/{flag['key']}"
    first = client.put(address).json()
    assert client.put(address).json() == first
    add_round(home, world)
    assert (flags()["items"], flags()["dismissed"]) == ([], 1)
    assert [one["dismissal"] for one in flags(dismissed=True)["items"]] == [first]
    assert first["author"] == "owner"
    assert [client.delete(address).status_code for _ in range(2)] == [200, 200]
    assert [one["key"] for one in flags()["items"]] == [flag["key"]]

    for key, status in ((f"{world.test_images[0]}-absence-1", 404), ("1-box-x", 422)):
        assert client.put(f"{ROOT}/second-look/dismissals/{key}").status_code == status


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_label_is_not_flagged_for_being_rare(home, flags, count):
    world = seed_gold(home, trained=False)
    assert flags() == {"open": 0, "dismissed": 0, "checked": 0, "unchecked": 0, "items": []}
    add_labels(home, world, ["okapi"])
    for image in world.images[36:][:count]:
        world.objects[image] = [(world.labels["okapi"], world.objects[image][0][1], None)]
    paint(home, world)
    box_images(home, world, world.images[36:][:count])
    add_round(home, world)
    assert flags()["items"] == []


def test_images_that_the_round_has_not_seen_wait_and_held_out_ones_vanish(home, world, flags):
    mislabel(home, world, world.images[0])
    add_images(home, world, 1)
    box_images(home, world, world.images[-1:])
    mislabel(home, world, world.images[-1])
    page = flags()
    assert (page["open"], page["unchecked"]) == (1, len(world.objects[world.images[-1]]))
    move_to_test(home, world, world.images[:1])
    assert (flags()["open"], flags()["items"]) == (0, [])


def test_a_project_without_boxes_has_no_flags(home, flags):
    seed_gold(home, gold=0)
    assert (flags()["checked"], flags()["items"]) == (0, [])


def test_a_large_project_waits_for_the_chore(home, world, client, flags, decide, monkeypatch):
    monkeypatch.setattr(dossier, "PROMPT_IMAGES", 10)
    mislabel(home, world, world.images[0])
    misplace(home, world, world.images[1])
    assert client.get(f"{ROOT}/second-look").status_code == 503
    assert [look_again(home, silent) for _ in range(2)] == [True, False]
    first, second = flags()["items"]
    decide(first["crop"]["image_id"], **first["fix"])

    def after_restart():
        restarted = Home(home.path)
        try:
            return [flag.key for flag in list_flags(restarted, "world", Wanted()).items]
        finally:
            restarted.db.close()

    assert after_restart() == [second["key"]]
    monkeypatch.undo()
    [file] = (home.cache / "second-look").iterdir()
    file.write_bytes(file.read_bytes()[:999])
    assert after_restart() == [second["key"]]


def test_lost_features_are_not_taken_for_a_clean_project(home, world, client):
    shutil.rmtree(home.cache / "features")
    assert client.get(f"{ROOT}/second-look").status_code == 503
