"""What each true box was taken for: the entries of a confusion matrix."""

import numpy as np

from capsight.core.boxes import Ints, iou
from capsight.core.words import CONFIDENT
from capsight.evaluation.matching import NOTHING, Matches, greedily


def pair_up(matches: Matches) -> tuple[Ints, Ints]:
    """Rows of `true` and of `found`, side by side, with NOTHING where one has no partner.

    Every true box and every confident detection is in one pair. A hit keeps its box; the other
    detections then take the boxes that are left, whatever their label.
    """
    confident = matches.found.scores >= CONFIDENT
    partner = np.where(confident, matches.hit, NOTHING)
    unfound = ~np.isin(np.arange(len(matches.true)), partner)
    for found, true in matches.by_image():
        found, true = found[confident[found] & (partner[found] == NOTHING)], true[unfound[true]]
        if len(found) and len(true):
            taken = greedily(iou(matches.found.boxes[found], matches.true.boxes[true]))
            partner[found] = np.where(taken == NOTHING, NOTHING, true[taken])
    missed = np.setdiff1d(np.arange(len(matches.true)), partner)
    return (
        np.concatenate([partner[confident], missed]),
        np.concatenate([np.flatnonzero(confident), np.full(len(missed), NOTHING)]),
    )


def most_confused(true: Ints, found: Ints, focus: int | None, most: int) -> list[int]:
    """Up to `most` labels, from the labels of pairs. Those taken for each other come first.

    With a `focus`, it leads, and only the labels that it is confused with follow.
    """
    if focus is not None:
        involved = (true == focus) | (found == focus)
        true, found = true[involved], found[involved]
    swapped = (true != found) & (true != NOTHING) & (found != NOTHING)
    pairs = np.sort(np.stack([true, found], axis=1)[swapped], axis=1)
    wrong = np.concatenate([true[true != found], found[true != found]])
    order = [] if focus is None else [focus]
    for entries in (pairs, wrong, true):
        values, counts = np.unique(entries, axis=0, return_counts=True)
        order += values[np.argsort(-counts, kind="stable")].ravel().tolist()
    return [label for label in dict.fromkeys(order) if label != NOTHING][:most]
