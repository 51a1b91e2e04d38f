"""How far two people who started from the same image agree.

A claim is something that an answer says and the starting point did not: a box, a rejection, that
a label is present or absent, or that the image is complete. What both left alone is no claim, so
it cannot raise their agreement:

    agreement = (claims of A that B upholds + claims of B that A upholds) / (claims of A and B)

For boxes alone, that is the F1 score of either answer against the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from capsight.core.annotations import Act, Annotation, DecisionKind, LabelledBox
from capsight.core.boxes import iou

MATCHED = 0.7
"""From this IoU on, two people's boxes of one label say the same."""


@dataclass(frozen=True)
class Comparison:
    upheld: int
    contested: tuple[Act, ...]
    """The claims that the other answer does not bear out."""

    @property
    def claims(self) -> int:
        return self.upheld + len(self.contested)


def compare(start: Annotation, own: Annotation, other: Annotation) -> Comparison:
    """The claims of `own`, as `other` sees them."""
    only_own, only_other = _unmatched(own.boxes, other.boxes, start.boxes)
    claims = [
        (Act(DecisionKind.ADD, after=box), box not in only_own)
        for box in own.boxes
        if box not in start.boxes
    ]
    rejected = [box for box in own.rejected if box not in start.rejected]
    for box in rejected:
        kept = any(_likeness(box, theirs) >= MATCHED for theirs in only_other)
        ruled_out = other.answers(box.label, box.box) and not kept
        claims.append((Act(DecisionKind.REJECT, before=box), ruled_out))
    # A box that was there, which one moved away or relabelled and the other left.
    claims += [
        (Act(DecisionKind.REJECT, before=box), False)
        for box in only_other
        if box in start.boxes and all(_likeness(box, gone) < MATCHED for gone in rejected)
    ]
    if completed := own.complete - start.complete:
        # Not label for label: the project may have gained one between the two answers.
        shared = bool(completed & other.complete)
        claims.append((Act(DecisionKind.COMPLETE, labels=completed), shared))
    unboxed = own.present - start.present - {box.label for box in own.boxes}
    for kind, labels, theirs in (
        (DecisionKind.PRESENT, unboxed, other.present),
        (DecisionKind.ABSENT, own.absent - start.absent - own.complete, other.absent),
    ):
        claims += [(Act(kind, labels=frozenset([one])), one in theirs) for one in sorted(labels)]
    contested = tuple(claim for claim, upheld in claims if not upheld)
    return Comparison(len(claims) - len(contested), contested)


def _unmatched(
    first: Sequence[LabelledBox], second: Sequence[LabelledBox], given: Sequence[LabelledBox]
) -> tuple[list[LabelledBox], list[LabelledBox]]:
    """What is left of each after as many pairs as possible, with the closest boxes among ties."""
    untouched = set(given).intersection(first, second)
    ours, theirs = ([box for box in each if box not in untouched] for each in (first, second))
    overlaps = iou([box.box for box in ours], [box.box for box in theirs])
    alike = np.equal.outer([box.label for box in ours], [box.label for box in theirs])
    worth = (len(ours) + overlaps.astype(float)) * (alike & (overlaps >= MATCHED))
    rows, columns = linear_sum_assignment(worth, maximize=True)
    paired = worth[rows, columns] > 0
    return (
        [box for row, box in enumerate(ours) if row not in rows[paired]],
        [box for column, box in enumerate(theirs) if column not in columns[paired]],
    )


def _likeness(first: LabelledBox, second: LabelledBox) -> float:
    return float(iou(first.box, second.box).item()) if first.label == second.label else 0.0
