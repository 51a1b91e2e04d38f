import uuid

import numpy as np
import orjson
import pytest
from safetensors.numpy import save_file
from sqlalchemy import delete, update

from capsight.db import tables
from capsight.services.labels.editing import merge_labels
from capsight.services.overview import ProjectWatch
from capsight.services.words.stored import EXTRACTOR
from tests.seeding_views import add_labels, move_to_test, remove_images, seed_views
from tests.seeding_words import CUP, add_word_round, seed_words

ROOT = "/api/projects/world"


class Words:
    def __init__(self, client, world):
        self.client, self.world = client, world

    def get(self, path="", label="dog", status=200, **query):
        response = self.client.get(f"{ROOT}/words/{self.world.labels[label]}{path}", params=query)
        assert response.status_code == status, response.text
        return response.json()

    def cloud(self, label="dog"):
        return {word["word"]: word for word in self.get(label=label)["words"]}

    def decide(self, kind, label="dog", status=200, **fields):
        labels = {"label_ids": [self.world.labels[label]]} if kind != "undo" else {}
        body = {"key": uuid.uuid4().hex, "kind": kind, **labels, **fields}
        response = self.client.post(f"{ROOT}/word-decisions", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def unlearned(self):
        return self.client.get(ROOT).json()["unlearned_decisions"]


@pytest.fixture
def words(home, client):
    return Words(client, seed_words(home))


def changes(preview):
    return [preview[name] for name in ("gained", "lost", "mismatches_come", "mismatches_go")]


def test_a_misleading_phrase_is_found_previewed_and_muted(words):
    assert words.get()["scores"] == {
        "images": 6,
        "precision": pytest.approx(400 / 6),
        "recall": pytest.approx(400 / 6),
    }
    cloud = words.cloud()
    assert {word: one["suspect"] for word, one in cloud.items()} == {"dog": False, "hot dog": True}
    assert [cloud["dog"][name] for name in ("captions", "images", "undetected")] == [18, 18, 6]

    preview = words.get("/preview", kind="mute", phrase="Hot-dog!")
    assert changes(preview) == [0, 6, 0, 4]  # Gold images have no open mismatch.
    assert [round(preview[side]["precision"]) for side in ("before", "after")] == [67, 100]
    assert [card["id"] for card in preview["examples"]] == words.world.groups["hot dog"]
    assert changes(words.get("/preview", kind="mute", phrase="dog")) == [0, 18, 8, 4]

    made = words.decide("mute", phrase="Hot-dog!")
    assert (made["phrase"], made["learned"], bool(made["author"])) == ("hot dog", False, True)
    panel = words.get()
    assert (panel["decisions"], panel["next_scores"]["precision"]) == ([made], 100)
    assert [*words.cloud()] == ["dog"]
    assert words.get("/preview", kind="mute", phrase="hot dog")["decided"]


def test_an_added_phrase_covers_its_plural_and_spares_settled_images(words):
    assert changes(words.get("/preview", kind="add", phrase="good boy")) == [5, 0, 0, 3]
    image, label = words.world.groups["good boy"][-1], words.world.labels["dog"]
    body = {"key": "a", "image_id": image, "kind": "present", "label_ids": [label]}
    words.client.post(f"{ROOT}/decisions", json=body).raise_for_status()
    preview = words.get("/preview", kind="add", phrase="good boy")
    assert (changes(preview), preview["after"]["recall"]) == ([5, 0, 0, 2], 100)
    assert words.get("/preview", kind="add", phrase="never seen")["captions"] == 0
    words.decide("add", phrase="good boy")
    assert words.cloud()["good boy"]["added"]
    listed = words.get("/captions", word="good boy")
    assert listed["items"][0]["captions"] == [{"text": "Two good boys", "label_ids": [label]}]


def test_evidence_is_suggested_and_previewed(words):
    panel = words.get(label=CUP)
    assert panel["often_omitted"]
    assert panel["suggested_label_ids"] == [*words.world.labels.values()]
    assert changes(words.get("/preview", CUP, kind="evidence_on")) == [4, 0, 0, 4]
    words.decide("evidence_on", CUP)
    panel = words.get(label=CUP)
    assert (panel["evidence"], panel["suggested_label_ids"]) == (True, [words.world.labels["dog"]])
    assert changes(words.get("/preview", CUP, kind="evidence_off")) == [0, 4, 4, 0]


def test_captions_are_paged_undetected_first_and_never_of_held_out_images(home, words):
    pages = [words.get("/captions", word="DOG", offset=offset, limit=10) for offset in (0, 10, 20)]
    groups = words.world.groups
    listed = [item["card"]["id"] for page in pages for item in page["items"]]
    assert listed == groups["hot dog"] + groups["dog"]
    assert pages[0]["phrases"][0] == {
        "phrase": "hot dog",
        "images": 6,
        "undetected": 6,
        "suspect": True,
    }
    assert words.get("/captions", word="secret")["images"] == 0
    moved, removed = groups["hot dog"][-2:]
    summary = ProjectWatch(home, "world")
    before = summary.summary()
    move_to_test(home, words.world, [moved])
    assert summary.summary().test_images == before.test_images + 1
    page = words.get("/captions", word="hot dog")
    assert page["images"] == words.cloud()["hot dog"]["images"] == 5
    assert moved not in [item["card"]["id"] for item in page["items"]]
    shown = words.get("/preview", kind="mute", phrase="hot dog")["examples"]
    assert moved not in [card["id"] for card in shown]
    remove_images(home, words.world, [removed])
    assert words.get("/captions", word="hot dog")["images"] == 4
    assert summary.summary().images == before.images - 1
    with home.db.write() as session:
        session.execute(delete(tables.AnnotationFile))
    assert (words.get("/captions", word="dog")["captions"], words.cloud()) == (0, {})


def test_a_merged_label_has_the_detections_and_gold_boxes_of_both(home, words):
    words.cloud(CUP)
    merge_labels(home, "world", "dog", CUP)
    dog = words.cloud(CUP)["dog"]
    assert (dog["images"], dog["undetected"]) == (18, 6)
    # Ten gold images have either label. Six say "dog", and two of those mean a hot dog.
    scores = words.get("/preview", CUP, kind="mute", phrase="hot dog")["before"]
    assert scores == {"images": 10, "precision": pytest.approx(400 / 6), "recall": 40}


def test_the_log_counts_each_decision_once_until_a_round_has_seen_it(home, words):
    made = words.decide("mute", phrase="dog", key="k")
    assert words.decide("mute", phrase="Dog", key="k") == made
    words.decide("mute", phrase="cat", key="k", status=409)
    words.decide("mute", phrase="dog", status=409)
    words.decide("undo", undoes=words.decide("evidence_on")["id"])
    assert words.unlearned() == 1
    add_word_round(home, words.world)
    assert (words.unlearned(), words.get()["decisions"][0]["learned"]) == (0, True)
    undo = words.decide("undo", undoes=made["id"])
    assert (words.unlearned(), words.client.get(f"{ROOT}/word-decisions").json()) == (1, [])
    words.decide("undo", undoes=made["id"], status=409)
    words.decide("undo", undoes=undo["id"], status=422)
    words.decide("undo", undoes=999, status=404)


def test_a_round_reports_the_decisions_on_words_that_its_base_lacked(home, client, words):
    muted = words.decide("mute", phrase="hot dog")
    words.decide("evidence_on", CUP)
    add_word_round(home, words.world)
    words.decide("undo", undoes=muted["id"])
    add_word_round(home, words.world)
    rounds = [client.get(f"{ROOT}/rounds/{number}").json() for number in (1, 2, 3)]
    assert [(one["decisions"], one["new_word_decisions"]) for one in rounds] == [
        (0, {}),
        (2, {"mute": 1, "evidence_on": 1}),
        (1, {"undo": 1}),
    ]


def test_bad_requests_are_refused(words):
    for phrase in (None, "", "?!", "a " * 9, "a" * 501):
        words.decide("add", phrase=phrase, status=422)
    words.decide("evidence_on", phrase="dog", status=422)
    words.decide("mute", phrase="dog", label_ids=[999], status=422)
    words.get("/preview", kind="undo", status=422)
    words.get("/captions", word="…", status=422)
    assert words.client.get(f"{ROOT}/words/999").status_code == 404
    assert words.unlearned() == 0


def test_a_renamed_label_keeps_its_words_and_a_new_one_waits_for_a_round(home, words):
    words.decide("mute", phrase="hot dog")
    before = words.get()
    with home.db.write() as session:
        session.execute(update(tables.Label).filter_by(name="dog").values(name="hound"))
    add_labels(home, words.world, ["dog"])
    assert words.get()["source"] == "next_round"
    words.get("/preview", kind="add", phrase="pup", status=409)
    words.decide("add", phrase="pup")
    assert words.client.get(f"{ROOT}/words/{before['label_id']}").json() == before


def test_a_round_that_stored_only_its_table_has_a_cloud_but_no_honest_scores(home, words):
    round_ = words.world.round
    facts = {"terms": ["boys", "dog"], "names": ["dog", "b cup b"], "agreement": 2.0}
    logits = np.array([[1, -5], [3, -5]], np.float32)
    path = home.path / round_.folder / EXTRACTOR
    save_file({"logits": logits}, path, {"capsight": orjson.dumps(facts).decode()})
    with home.db.write() as session:
        stored = session.get(tables.Round, round_.id)
        stored.scores = {"extractor": {**stored.scores["extractor"], "learned": True}}
    assert [*words.cloud()] == ["dog", "hot dog", "boys"]
    preview = words.get("/preview", kind="mute", phrase="boys")
    assert (preview["lost"], preview["before"], preview["after"]) == (5, None, None)


def test_a_damaged_file_is_named_and_the_summary_still_loads(home, words):
    (home.path / words.world.round.folder / EXTRACTOR).write_bytes(b"half")
    assert "damaged" in words.get(status=507)["detail"]
    assert words.unlearned() == 0


@pytest.mark.parametrize(
    ("options", "source", "cloud"),
    [
        ({}, "names", ["dog"]),
        ({"captions": False}, "no_captions", []),
        ({"trained": False}, "next_round", []),
    ],
)
def test_projects_without_a_stored_extractor(home, client, options, source, cloud):
    words = Words(client, seed_views(home, images=12, labels=2, **options))
    assert (words.get()["source"], [*words.cloud()]) == (source, cloud)
    assert bool(words.get("/captions", word="dog")["items"]) == bool(cloud)
