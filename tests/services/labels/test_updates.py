"""Updates after the labels or the images have changed, on tiny models."""

import pytest
from sqlalchemy import select

from capsight.core.words import Split
from capsight.db.tables import Detection, ExtractedLabel, Image, Round
from capsight.services.evaluating import evaluate
from capsight.services.importing import import_paths
from capsight.services.labels import editing
from capsight.services.labels.results import renamed_scores
from capsight.services.prediction import predict
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.training import train
from capsight.services.workbench.reading import Wish, workbench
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


def test_a_round_is_scored_and_predicts_under_todays_labels(trained_home, world):
    home, images = trained_home, [world[0][Split.TEST][0]]
    first = evaluate(home, "shapes")
    editing.rename_label(home, "shapes", "ball", "sphere")
    assert evaluate(home, "shapes").per_label["sphere"] == first.per_label["ball"]
    editing.merge_labels(home, "shapes", "leaf", "crate")
    merged = evaluate(home, "shapes")
    assert (list(merged.per_label), merged.test_boxes) == (["sphere", "crate"], first.test_boxes)
    assert merged.per_label["crate"].ap50 > 85
    predicted = predict(home, "shapes", images, min_confidence=0.5)
    assert predicted.labels == ["sphere", "crate"]
    assert sum(len(image.boxes) for image in predicted.images) == pytest.approx(24, abs=3)
    assert not any(line.name == "leaf" for line in workbench(home, "shapes", Wish()).lines)
