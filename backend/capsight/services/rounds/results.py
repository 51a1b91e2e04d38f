"""The rows that show a round's results on each image."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from capsight.analytics.mismatches import disagreements
from capsight.core.detections import Detections
from capsight.core.settling import is_settled
from capsight.core.words import CONFIDENT, Share
from capsight.db.tables import Detection, ExtractedLabel, Mismatch, RoundImage
from capsight.learning.silver import same_objects
from capsight.services.rounds.captions import Reading
from capsight.services.rounds.snapshot import Item, Snapshot
from capsight.services.rounds.stored import Rows

LEAST_SHOWN = 0.05
LEAST_GUESS = 0.01


def result_rows(
    snapshot: Snapshot,
    shares: Sequence[Share],
    found: Mapping[Item, Detections],
    silver: Mapping[Item, Detections],
    reading: Reading,
) -> Rows:
    """By table, without the round's id."""
    rows: Rows = defaultdict(list)
    ids = snapshot.label_ids
    for item, share in zip(snapshot.items, shares, strict=True):
        image = {"image_id": item.image.id}
        rows[RoundImage].append({**image, "share": share})
        extracted = reading.extracted.get(item, {})
        shown = _shown(found.get(item, Detections.of()), list(extracted))
        weights = _weights(shown, silver.get(item, Detections.of()))
        boxes = shown.scaled(item.image.width, item.image.height).boxes.astype(float).round(2)
        confident = defaultdict(list)
        for (x0, y0, x1, y1), label, confidence, weight in zip(
            boxes.tolist(), shown.labels.tolist(), shown.scores.tolist(), weights, strict=True
        ):
            facts = {"label_id": ids[label], "confidence": confidence, "weight": weight}
            rows[Detection].append({**image, **facts, "x0": x0, "y0": y0, "x1": x1, "y1": y1})
            if confidence >= CONFIDENT:
                confident[label].append((x0, y0, x1, y1))
        if item not in reading.extracted:
            continue
        rows[ExtractedLabel] += [
            {**image, "label_id": ids[label], "score": given.score, "word": given.term}
            for label, given in extracted.items()
        ]
        scores = {label: given.score for label, given in extracted.items()}
        rows[Mismatch] += [
            {**image, "label_id": ids[one.label], "kind": one.kind, "severity": one.severity}
            for one in disagreements(scores, shown, reading.mentioned)
            if not is_settled(item.said, ids[one.label], confident[one.label])
        ]
    return rows


def _shown(found: Detections, extracted: Sequence[int]) -> Detections:
    """All but faint detections. A label that the captions give keeps its best guess."""
    found = found[found.scores >= LEAST_GUESS]
    best = found.first_of_each_label()
    return found[(found.scores >= LEAST_SHOWN) | best & np.isin(found.labels, extracted)]


def _weights(found: Detections, silver: Detections) -> list[float | None]:
    """Each silver box's weight goes to the best detection of its object."""
    weights: list[float | None] = [None] * len(found)
    for row, weight in zip(same_objects(silver, found), silver.scores, strict=True):
        if row.any():
            weights[int(row.argmax())] = float(weight)
    return weights
