"""A round's results after its labels were merged or removed."""

from sqlalchemy import delete

from capsight.db.tables import GoldBox
from capsight.services.labels import editing
from tests.seeding import MIDDLE


def open_mismatches(api, image):
    return [(m["label_id"], m["kind"]) for m in api.image(image)["mismatches"] if not m["settled"]]


def test_a_merge_resolves_the_mismatches_between_its_labels_until_it_is_undone(home, api):
    ball, before = api.toys.labels["ball"], api.image("both")
    editing.merge_labels(home, "toys", "kite", "ball")
    assert [found["label_id"] for found in api.image("two-kites")["detections"]] == [ball] * 3
    assert open_mismatches(api, "both") == []
    assert (api.queue(show="mismatched"), api.get()["mismatched_images"]) == (["faint"], 1)
    editing.unmerge_label(home, "toys", "kite")
    assert (api.image("both"), api.get()["mismatched_images"]) == (before, 3)


def test_a_mismatch_passes_to_the_merged_label_and_is_settled_under_it(home, api):
    crate = api.toys.labels["crate"]
    editing.merge_labels(home, "toys", "kite", "crate")
    assert (crate, "not_captioned") in open_mismatches(api, "both")
    assert api.queue(label=crate, show="mismatched") == ["both", "two-kites", "faint"]
    api.decide("both", "reject", before=("crate", MIDDLE))
    assert api.queue(label=crate, show="mismatched") == ["two-kites", "faint"]


def test_a_removed_label_takes_its_detections_and_mismatches_along(home, api):
    editing.add_labels(home, "toys", ["cone"])
    editing.merge_labels(home, "toys", "ball", "cone")
    for image in ("held-out", "test"):
        with home.db.write() as session:
            session.execute(delete(GoldBox).filter_by(image_id=api.toys.images[image]))
    editing.remove_label(home, "toys", "kite")
    shown, cone = api.image("two-kites"), api.get()["labels"][-1]["id"]
    assert [one["label_id"] for one in shown["detections"] + shown["extracted"]] == [cone, cone]
    assert (shown["mismatches"], api.queue(show="mismatched")) == ([], ["both", "faint"])
