"""Several people's decisions: batches, undo by role, whose work it is, and an image's history."""

from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete

from capsight.db.tables import (
    AnnotationFile,
    AnnotationSession,
    CheckedImage,
    GoldBox,
    SessionImage,
)
from capsight.db.tables.base import now
from capsight.services.annotations import load_annotations
from capsight.services.image_log import load_log
from capsight.services.live.presence import Sighting, note_sightings, present_in
from tests.api.conftest import Reviewer
from tests.people import bearer, join
from tests.seeding import COLOURS, LEFT, MIDDLE, RIGHT

LABELS, PLACES = st.sampled_from(list(COLOURS)), st.sampled_from([LEFT, MIDDLE, RIGHT])
LISTED = st.lists(LABELS, unique=True)


@pytest.fixture
def person(api, home):
    def joined(name, role):
        headers = bearer(join(home, "toys", name, role))
        client = TestClient(api.client.app, base_url=str(api.client.base_url), headers=headers)
        return Reviewer(client, api.toys)

    return joined


def test_only_reviewers_undo_others_and_the_history_keeps_it_all(api, person):
    first, second = person("annotator-1", "annotator"), person("annotator-2", "annotator")
    reviewer, viewer = person("reviewer-1", "reviewer"), person("viewer-1", "viewer")
    rejected = first.decide("gold", "reject", before=("ball", LEFT))["id"]
    added = first.decide("gold", "add", after=("kite", MIDDLE))["id"]

    refused = second.send("gold", "undo", undoes=added)
    assert (refused.status_code, "annotator-1" in refused.json()["detail"]) == (403, True)
    own_undo = first.decide("gold", "undo", undoes=added)["id"]
    undo = reviewer.decide("gold", "undo", undoes=rejected)["id"]

    history = viewer.get(f"/images/{api.toys.images['gold']}/history")
    assert [(one["file"], one["captions"], one["boxes"]) for one in history["imports"]] == [
        ("captions.json", 2, None),
        ("boxes.json", 0, 2),
    ]
    fields = ("author", "kind", "undoes", "undone_by")
    assert [tuple(one[field] for field in fields) for one in history["decisions"]] == [
        ("annotator-1", "reject", None, undo),
        ("annotator-1", "add", None, own_undo),
        ("annotator-1", "undo", added, None),
        ("reviewer-1", "undo", rejected, None),
    ]
    for hidden in ("test", "held-out"):
        path = f"{api.root}/images/{api.toys.images[hidden]}/history"
        assert api.client.get(path).status_code == 404


def test_work_is_never_saved_under_another_name(api, person):
    first, second = person("annotator-1", "annotator"), person("annotator-2", "annotator")
    saved = first.decide("both", "present", ["ball"], key="once")
    assert second.send("both", "present", ["ball"], key="once").status_code == 409

    second.client.headers["Capsight-User"] = str(saved["image"]["decisions"][0]["author_id"])
    assert second.send("both", "present", ["crate"]).status_code == 401
    assert len(api.image("both")["decisions"]) == 1


def test_a_batch_stores_each_decision_that_it_can_and_counts_once(api):
    def one(key, image, kind, **fields):
        return {"key": key, "image_id": api.toys.images[image], "kind": kind, **fields}

    api.decide("two-kites", "reject", before=("kite", RIGHT))
    ball = {"label_ids": [api.toys.labels["ball"]], "revision": 0}
    batch = [
        one("a", "two-kites", "confirm", after=api.box("kite", RIGHT)),
        one("b", "test", "complete"),
        *(one(f"c{n}", "both", ("present", "absent")[n % 2], **ball) for n in range(12)),
        one("d", "two-kites", "confirm", after=api.box("kite", MIDDLE)),
    ]
    path = f"{api.root}/decisions/batch"
    saved = api.client.post(path, json={"decisions": batch}).json()
    assert [outcome["status"] for outcome in saved["outcomes"]] == [409, 404] + [200] * 13
    assert saved["images"] == [api.image("two-kites"), api.image("both")]
    assert api.client.post(path, json={"decisions": batch}).json() == saved
    assert api.get()["unlearned_decisions"] == 14
    assert api.client.post(path, json={"decisions": batch * 14}).status_code == 422


def test_own_decisions_on_their_way_do_not_clash(api):
    first = api.decide("both", "present", ["ball"], revision=0)["id"]
    assert api.send("both", "absent", ["ball"], revision=0).status_code == 409
    assert api.send("both", "absent", ["ball"], revision=0, seen=[first]).status_code == 200


def test_presence_lapses_keeps_its_order_and_hides_blind_work(api, home):
    owner, images = api.client.get("/api/me").json()["id"], api.toys.images

    def after(image, seconds_ago=0):
        at = now() - timedelta(seconds=seconds_ago)
        note_sightings(home, [Sighting("toys", owner, "tab", "review", images[image], at)])
        with home.db.read() as session:
            return [one.image_id for one in present_in(session, api.toys.id).people]

    with home.db.write() as session:
        texts = {"key": "k", "name": "n", "task": "box_everything", "instructions": ""}
        sizes = {"size": 2, "people": 2, "batch_size": 2}
        work = AnnotationSession(project_id=api.toys.id, author_id=owner, **texts, **sizes)
        session.add(work)
        session.flush()
        for name, wanted in (("both", 1), ("faint", 2)):
            session.add(SessionImage(session_id=work.id, image_id=images[name], wanted=wanted))

    assert after("both", 46) == []
    assert after("both") == [images["both"]]
    assert after("gold", 5) == [images["both"]]
    assert after("faint") == [None]


@given(st.lists(st.tuples(LISTED, LISTED, st.lists(st.tuples(LABELS, PLACES))), max_size=3))
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_one_image_is_read_as_training_reads_it(api, home, files):
    image_id, labels = api.toys.images["gold"], api.toys.labels
    with home.db.write() as session:
        for number, (looked_for, unfinished, boxes) in enumerate(files):
            ids = [labels[name] for name in {*looked_for, *(name for name, _ in boxes)}]
            file = AnnotationFile(
                project_id=api.toys.id, path=str(number), digest="", label_ids=ids
            )
            session.add(file)
            session.flush()
            listed = {"image_id": image_id, "file_id": file.id}
            session.add(
                CheckedImage(**listed, unfinished_label_ids=[labels[n] for n in unfinished])
            )
            for name, (x0, y0, x1, y1) in boxes:
                session.add(GoldBox(**listed, label_id=labels[name], x0=x0, y0=y0, x1=x1, y1=y1))
        log = load_log(session, "toys", image_id)
        assert log.annotation == load_annotations(session, log.project, [image_id])[image_id]
        session.execute(delete(AnnotationFile).filter_by(digest=""))
