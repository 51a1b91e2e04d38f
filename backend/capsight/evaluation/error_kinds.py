"""The kinds of error, and the AP that each costs, in the manner of TIDE (Bolya et al., 2020).

cost(kind) = AP50 with that kind alone put right − AP50. The costs do not add up to 100 − AP50.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from capsight.core.boxes import Flags, Floats, Ints, iou
from capsight.evaluation.matching import HIT, NOTHING, Matches
from capsight.evaluation.precision_recall import curves

TOUCH = 0.1


class ErrorKind(StrEnum):
    WRONG_LABEL = "wrong_label"
    LOOSE_BOX = "loose_box"
    BOTH = "both"
    DUPLICATE = "duplicate"
    BACKGROUND = "background"
    MISSED = "missed"


@dataclass(frozen=True, eq=False)
class Errors:
    wrong: dict[ErrorKind, Flags]
    """Over the detections; for `MISSED`, over the true boxes."""
    meant: Ints
    """For a wrong label or a loose box: the row of the true box that it nearly found."""


def find_errors(matches: Matches) -> Errors:
    """A wrong detection gets the first kind that fits, in the order of the tests below."""
    count = len(matches.found)
    overlap, nearest = np.zeros((2, count), np.float32), np.full((2, count), NOTHING)
    for found, true in matches.by_image():
        if len(true):
            overlaps = iou(matches.found.boxes[found], matches.true.boxes[true])
            same = matches.found.labels[found, None] == matches.true.labels[true]
            sides = np.stack([overlaps * same, overlaps * ~same])
            overlap[:, found], nearest[:, found] = sides.max(axis=2), true[sides.argmax(axis=2)]
    own, other = overlap
    tests = {
        ErrorKind.LOOSE_BOX: (own >= TOUCH) & (own < HIT),
        ErrorKind.WRONG_LABEL: other >= HIT,
        ErrorKind.DUPLICATE: own >= HIT,
        ErrorKind.BACKGROUND: other < TOUCH,
        ErrorKind.BOTH: other >= TOUCH,
    }
    wrong, left = {}, matches.hit == NOTHING
    for kind, fits in tests.items():
        wrong[kind], left = left & fits, left & ~fits
    meant = np.select([wrong[ErrorKind.LOOSE_BOX], wrong[ErrorKind.WRONG_LABEL]], nearest, NOTHING)
    wrong[ErrorKind.MISSED] = ~np.isin(np.arange(len(matches.true)), [matches.hit, meant])
    return Errors(wrong, meant)


def error_costs(matches: Matches, errors: Errors, labels: Ints, boxes: Ints) -> Floats:
    """(labels, kinds), in points of AP50. `labels` ascend, and `boxes` counts their true boxes."""
    hit = matches.hit != NOTHING
    mended = [
        _without_missed(matches, errors.wrong[kind], labels, boxes)
        if kind is ErrorKind.MISSED
        else _put_right(matches, errors.wrong[kind], errors.meant, labels, boxes)
        for kind in ErrorKind
    ]
    costs: Floats = (np.stack(mended) - curves(matches.found, hit, labels, boxes)).mean(axis=2).T
    return costs


def _without_missed(matches: Matches, missed: Flags, labels: Ints, boxes: Ints) -> Floats:
    lost = np.bincount(labels.searchsorted(matches.true.labels[missed]), minlength=len(labels))
    return curves(matches.found, matches.hit != NOTHING, labels, boxes - lost)


def _put_right(matches: Matches, wrong: Flags, meant: Ints, labels: Ints, boxes: Ints) -> Floats:
    """The best near miss of each unfound box becomes its hit. The other errors are dropped."""
    near = np.flatnonzero(wrong & (meant != NOTHING) & ~np.isin(meant, matches.hit))
    best = near[np.unique(meant[near], return_index=True)[1]]
    hit, named = matches.hit != NOTHING, matches.found.labels.copy()
    hit[best], named[best] = True, matches.true.labels[meant[best]]
    kept = hit | ~wrong
    return curves(replace(matches.found, labels=named)[kept], hit[kept], labels, boxes)
