"""Updates after the labels or the images have changed, on tiny models."""

from sqlalchemy import select

from capsight.core.words import Split
from capsight.db.tables import Detection, ExtractedLabel, Image, Round
from capsight.services.importing import import_paths
from capsight.services.labels import editing
from capsight.services.labels.results import renamed_scores
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.training import train
from tests import shapes
from tests.samples import caption_file


def test_an_update_continues_after_labels_changed_and_images_came(trained_home, tmp_path):
    home = trained_home
    first = take_snapshot(home, "shapes").current
    ball, crate, leaf = first.label_ids
    editing.rename_label(home, "shapes", "ball", "sphere")
    editing.merge_labels(home, "shapes", "leaf", "crate")
    cone = editing.add_labels(home, "shapes", ["cone"])[0].id
    shapes.draw(tmp_path / "late" / "late.png", "late")
    captions = caption_file(tmp_path / "late.json", {"late.png": ["A crate on the floor."]})
    import_paths(home, "shapes", [tmp_path / "late", captions], split=Split.TRAIN)
    assert not any(cone in item.said.complete for item in take_snapshot(home, "shapes").items)

    renamed = renamed_scores(first, {ball: "sphere", leaf: "leaf"})
    assert (
        list(renamed["per_label"]) == list(renamed["extractor"]["per_label"]) == ["sphere", "leaf"]
    )
    assert renamed["per_label"]["sphere"] == first.scores["per_label"]["ball"]

    def meanwhile(stage, done, total):
        if (stage, done) == ("Saving the round", 1):
            editing.remove_label(home, "shapes", "cone")

    second = train(home, "shapes", progress=meanwhile)
    assert (second.parent, second.label_ids) == (1, [ball, crate, cone])
    boxes = {name: score["boxes"] for name, score in first.scores["per_label"].items()}
    scores = second.scores["per_label"]
    assert (scores["crate"]["boxes"], scores["cone"]["boxes"]) == (
        boxes["crate"] + boxes["leaf"],
        0,
    )
    assert min(scores["crate"]["ap50"], scores["sphere"]["ap50"]) > 80
    with home.db.read() as session:
        assert session.get(Round, first.id).scores == first.scores
        for table in (Detection, ExtractedLabel):
            late = select(table.label_id).join(Image).where(Image.path == "late.png")
            assert crate in set(session.scalars(late))
