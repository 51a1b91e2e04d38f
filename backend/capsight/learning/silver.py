"""Choosing the teacher's detections that the student learns from, guided by the captions."""

from collections.abc import Sequence

import numpy as np

from capsight.core.annotations import SAME_OBJECT
from capsight.core.boxes import Flags, iou
from capsight.core.detections import Detections
from capsight.learning.examples import Example

_LEAST_CONFIDENCE = 0.02
_CAPTIONED_SHARE = 0.7
_ONE_LABEL = 0.7
_IMBALANCE = 10
_LEAST_CAP = 100


def choose_silver(
    examples: Sequence[Example], found: Sequence[Detections], threshold: float
) -> list[Detections]:
    """Each image's silver boxes, with the teacher's confidences.

    A label that the captions give gets its best box, even a faint one, and a lower threshold.
    """
    pairs = zip(examples, found, strict=True)
    return _balanced([_of_image(example, boxes, threshold) for example, boxes in pairs])


def _of_image(example: Example, found: Detections, threshold: float) -> Detections:
    found = found[found.scores >= _LEAST_CONFIDENCE]
    found = found[~_answered(example, found)]
    given = np.isin(found.labels, list(example.given))
    best = found.first_of_each_label() & given & ~np.isin(found.labels, example.known.labels)
    wanted = best | (found.scores >= np.where(given, _CAPTIONED_SHARE * threshold, threshold))
    # One object has one label, and the captions' labels have the first claim on it.
    order = np.argsort(-(found.scores + given + best), kind="stable")
    chosen = found[order[wanted[order]]]
    return chosen[np.triu(iou(chosen.boxes, chosen.boxes), 1).max(axis=0, initial=0) < _ONE_LABEL]


def with_spread(chosen: Detections, spread: Detections) -> Detections:
    """Weighted silver boxes and those that decisions reached. One in both has its higher weight."""
    if not len(spread):
        return chosen
    same = same_objects(chosen, spread)
    weights = np.maximum(spread.scores, (same * chosen.scores[:, None]).max(axis=0, initial=0))
    rivals = same | (iou(chosen.boxes, spread.boxes) >= _ONE_LABEL)
    return Detections.join([spread.rescored(weights), chosen[rivals.sum(axis=1) == 0]])


def same_objects(first: Detections, second: Detections) -> Flags:
    """(first, second)"""
    alike: Flags = first.labels[:, None] == second.labels
    return alike & (iou(first.boxes, second.boxes) >= SAME_OBJECT)


def _answered(example: Example, found: Detections) -> Flags:
    """Whether people have decided on each detection's object, or on its label in this image."""
    decided = Detections.join([example.known, example.rejected, example.replaced, example.denied])
    overlaps = iou(found.boxes, decided.boxes)
    least = np.where(found.labels[:, None] == decided.labels, SAME_OBJECT, _ONE_LABEL)
    answered: Flags = (overlaps >= least).any(axis=1) | np.isin(found.labels, list(example.settled))
    return answered


def _balanced(silver: list[Detections]) -> list[Detections]:
    """No label keeps more than ten times the boxes of the median label. Its surest ones stay."""
    everything = Detections.join(silver)
    labels, counts = np.unique(everything.labels, return_counts=True)
    if not len(labels):
        return silver
    cap = max(int(_IMBALANCE * np.median(counts)), _LEAST_CAP)
    kept = np.ones(len(everything), dtype=bool)
    for label in labels[counts > cap]:
        rows = np.flatnonzero(everything.labels == label)
        kept[rows[np.argsort(-everything.scores[rows], kind="stable")[cap:]]] = False
    parts = np.split(kept, np.cumsum([len(boxes) for boxes in silver])[:-1])
    return [boxes[part] for boxes, part in zip(silver, parts, strict=True)]
