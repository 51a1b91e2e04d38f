"""A round's scores, in percent. One with too little support is `None`, shown as "too few"."""

import hashlib
from collections.abc import Sequence

from pydantic import BaseModel

from capsight.core.detections import Detections
from capsight.evaluation.average_precision import average_precision, mean_average_precision
from capsight.evaluation.label_scores import LabelCounts
from capsight.services.rounds.snapshot import Item, Snapshot

LEAST_BOXES = 10
LEAST_PER_LABEL = 3


class LabelScore(BaseModel):
    boxes: int = 0
    ap50: float | None = None
    ap: float | None = None


class DetectorScores(BaseModel):
    map50: float | None = None
    map: float | None = None
    map75: float | None = None
    test_images: int
    test_boxes: int = 0
    per_label: dict[str, LabelScore]


class ExtractorLabelScore(BaseModel):
    images: int
    precision: float | None
    recall: float | None


class ExtractorScores(BaseModel):
    """Cross-validated over the gold images."""

    learned: bool
    """False when matching label names did better, or there was too little to learn from."""
    f1: float | None
    f1_name_matching: float | None
    per_label: dict[str, ExtractorLabelScore]


class Scores(DetectorScores):
    extractor: ExtractorScores | None
    test_key: str
    """Changes whenever the test images or their boxes do."""


def score_round(
    snapshot: Snapshot,
    test: Sequence[Item],
    found: Sequence[Detections],
    extractor: ExtractorScores | None,
) -> Scores:
    by_label = average_precision([snapshot.truth(item) for item in test], found)
    scores = Scores(
        test_images=sum(bool(item.said.complete) for item in test),
        per_label={name: LabelScore() for name in snapshot.names},
        extractor=extractor,
        test_key=key_of_test(test),
    )
    for label, score in by_label.items():
        shown = scores.per_label[snapshot.names[label]]
        shown.boxes = score.boxes
        scores.test_boxes += score.boxes
        if score.boxes >= LEAST_PER_LABEL:
            shown.ap50, shown.ap = score.ap50, score.ap
    if scores.test_boxes >= LEAST_BOXES:
        mean = mean_average_precision(by_label)
        scores.map50, scores.map, scores.map75 = mean.ap50, mean.ap, mean.ap75
    return scores


def score_extractor(
    names: Sequence[str], counts: LabelCounts, by_name: LabelCounts, *, learned: bool
) -> ExtractorScores:
    def share(part: int, whole: int) -> float | None:
        return 100 * part / whole if whole >= LEAST_PER_LABEL else None

    columns = zip(names, counts.right, counts.given, counts.present, strict=True)
    enough = counts.present.sum() >= LEAST_BOXES
    return ExtractorScores(
        learned=learned,
        f1=counts.macro_f1 if enough else None,
        f1_name_matching=by_name.macro_f1 if enough else None,
        per_label={
            name: ExtractorLabelScore(
                images=present, precision=share(right, given), recall=share(right, present)
            )
            for name, right, given, present in columns
        },
    )


def key_of_test(test: Sequence[Item]) -> str:
    gold = [item for item in test if item.said.complete]
    boxes = [
        (item.image.digest, sorted(item.said.complete), [*map(vars, item.said.boxes)])
        for item in gold
    ]
    return hashlib.sha256(repr(boxes).encode()).hexdigest()
