import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from capsight.db import tables
from tests.seeding import LEFT, MIDDLE, RIGHT

MOVED = (245.0, 42.0, 402.0, 222.0)


def boxes(image):
    return [{"label_id": box["label_id"], "box": box["box"]} for box in image["boxes"]]


def test_edits_build_on_each_other_and_undo_in_reverse(api):
    start = api.image("both")
    steps = [
        api.decide("both", "confirm", after=("kite", MIDDLE)),
        api.decide("both", "adjust", before=("kite", MIDDLE), after=("kite", MOVED)),
        api.decide("both", "relabel", before=("kite", MOVED), after=("crate", MOVED)),
        api.decide("both", "add", after=("ball", LEFT)),
        api.decide("both", "reject", before=("crate", MOVED)),
        api.decide("both", "complete"),
    ]
    assert boxes(steps[2]["image"]) == [api.box("crate", MOVED)]
    assert boxes(steps[-1]["image"]) == [api.box("ball", LEFT)]
    assert steps[-1]["image"]["complete"] == sorted(api.toys.labels.values())
    assert steps[-1]["image"]["decisions"][0]["author"] == "owner"
    earlier = [start, *(step["image"] for step in steps[:-1])]
    for step, expected in zip(reversed(steps), reversed(earlier), strict=True):
        undone = api.decide("both", "undo", undoes=step["id"])
        assert undone["image"] == expected | {"revision": undone["id"]}


def test_marking_complete_keeps_only_confirmed_detections(api):
    api.decide("two-kites", "confirm", after=("ball", LEFT))
    image = api.decide("two-kites", "complete")["image"]
    assert (boxes(image), image["detections"]) == ([api.box("ball", LEFT)], [])
    assert api.toys.labels["kite"] in image["absent"]


def test_a_request_sent_many_times_at_once_counts_once(api):
    def send(_):
        return api.decide("both", "confirm", key="once", after=("kite", MIDDLE))["id"]

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(send, range(4)))) == 1
    assert len(api.image("both")["decisions"]) == 1
    assert api.send("both", "add", key="once", after=("ball", LEFT)).status_code == 409


CONFIRM = ("confirm", {"after": ("kite", MIDDLE)})
ADJUST = ("adjust", {"before": ("kite", MIDDLE), "after": ("kite", MOVED)})
RELABEL = ("relabel", {"before": ("kite", MIDDLE), "after": ("crate", MIDDLE)})
REJECT = ("reject", {"before": ("kite", MIDDLE)})


@pytest.mark.parametrize(
    ("first", "stale"),
    [
        (ADJUST, CONFIRM),
        (ADJUST, RELABEL),
        (ADJUST, REJECT),
        (RELABEL, CONFIRM),
        (RELABEL, ADJUST),
        (REJECT, CONFIRM),
        (("complete", {}), CONFIRM),
        (CONFIRM, ("absent", {"labels": ["kite"]})),
        (("add", {"after": ("crate", MIDDLE)}), RELABEL),
        (("add", {"after": ("ball", LEFT)}), ("add", {"after": ("ball", (60, 260, 210, 420))})),
        (("present", {"labels": ["ball"]}), ("absent", {"labels": ["ball"]})),
    ],
)
def test_a_stale_tab_neither_overwrites_nor_doubles(api, first, stale):
    image = api.decide("both", first[0], revision=0, **first[1])["image"]
    assert api.send("both", stale[0], revision=0, **stale[1]).status_code == 409
    assert api.image("both") == image


def test_a_stale_tab_keeps_work_that_clashes_with_nothing(api):
    api.decide("both", "confirm", revision=0, after=("kite", MIDDLE))
    seen = api.decide("both", "add", revision=0, after=("ball", LEFT))["image"]["revision"]
    image = api.decide("both", "add", revision=seen, after=("ball", (60, 260, 210, 420)))["image"]
    assert len(image["boxes"]) == 3


def test_complete_never_covers_a_label_that_the_person_did_not_see(api):
    assert api.send("both", "complete", ["ball", "kite"]).status_code == 409
    assert api.decide("both", "complete", ["ball", "kite", "crate"])["image"]["gold"]


def test_undo_is_refused_where_it_would_mislead(api):
    moved = api.decide("both", ADJUST[0], **ADJUST[1])["id"]
    again = api.decide("both", "adjust", before=("kite", MOVED), after=("kite", RIGHT))["id"]
    assert api.send("both", "undo", undoes=moved).status_code == 409
    assert api.send("faint", "undo", undoes=again).status_code == 404
    undo = api.decide("both", "undo", undoes=again)["id"]
    assert api.send("both", "undo", undoes=again).status_code == 409
    assert api.send("both", "undo", undoes=undo).status_code == 422


def test_a_crowd_never_turns_into_one_object(home, api):
    with home.db.write() as session:
        session.execute(update(tables.GoldBox).values(crowd=True))
    assert (
        api.send("gold", "adjust", before=("ball", LEFT), after=("ball", MOVED)).status_code == 422
    )
    assert len(api.decide("gold", "reject", before=("ball", LEFT))["image"]["boxes"]) == 1


def test_rounding_at_the_edge_is_clipped(api):
    image = api.decide("both", "add", after=("ball", (-0.01, 0, 640.01, 480)))["image"]
    assert image["boxes"][0]["box"] == [0, 0, 640, 480]


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("add", {}, "takes after"),
        ("add", {"before": ("ball", LEFT), "after": ("ball", LEFT)}, "nothing else"),
        ("add", {"after": ("ball", (600, 10, 700, 90))}, "640 × 480"),
        ("add", {"after": ("ball", (90, 10, 20, 90))}, "top left"),
        ("add", {"after": ("ball", (20, 10, 20, 90))}, "no width"),
        ("add", {"after": ("ball", (1, 2, 3))}, "after.box"),
        ("adjust", RELABEL[1], "keeps it"),
        ("relabel", ADJUST[1], "changes the label"),
        ("present", {"labels": ["ball", "kite"]}, "exactly one"),
        ("absent", {"label_ids": [999]}, "no label with the id 999"),
        ("undo", {}, "takes undoes"),
        ("undo", {"undoes": 10**30}, "undoes"),
        ("complete", {"key": ""}, "key"),
        ("complete", {"lable_ids": [1]}, "lable_ids"),
        ("approve", {}, "kind"),
    ],
)
def test_a_wrong_decision_is_explained_and_not_stored(api, kind, fields, cause):
    response = api.send("both", kind, **fields)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert api.image("both")["revision"] == 0


def test_bodies_that_are_not_plain_json_get_a_message(api):
    nan = {"key": "k", "image_id": 1, "kind": "add", "after": api.box("ball", [float("nan")] * 4)}
    for body in (json.dumps(nan), "{", "[" * 100_000, '{"\\ud800": 1}', b"\xff"):
        headers = {"Content-Type": "application/json"}
        response = api.client.post(f"{api.root}/decisions", content=body, headers=headers)
        assert response.status_code in (400, 422)
        assert isinstance(response.json()["detail"], str)
