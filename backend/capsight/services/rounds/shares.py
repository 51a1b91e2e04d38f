"""Which images a round trains on, and which it holds out."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from capsight.core.boxes import Flags
from capsight.core.duplicates import near_duplicates
from capsight.core.words import Share, Split
from capsight.services.rounds.snapshot import Item

VALIDATION = 0.1
TEST = 0.2
"""Of the gold images, when the test split has none."""


def assign_shares(items: Sequence[Item], fitted: Sequence[bytes] = ()) -> list[Share]:
    """`fitted` are the fingerprints of what a model that is continued was trained on.

    A gold image's content draws its lot, so shares do not depend on seeds or on the order of
    imports. Near copies draw one lot, and what the model has seen cannot be held out.
    """
    shares = [Share.TEST if item.image.split == Split.TEST else Share.TRAIN for item in items]
    gold = [n for n, item in enumerate(items) if item.said.complete]
    has_test = any(shares[n] == Share.TEST for n in gold)
    _exclude_copies(items, shares, [n for n, share in enumerate(shares) if share == Share.TEST])

    gold = [n for n in gold if shares[n] == Share.TRAIN]
    lots = dict(zip(gold, _lots([items[n] for n in gold], fitted), strict=True))
    limit = VALIDATION if has_test else VALIDATION + TEST
    if any(lot >= limit and items[n].said.boxes for n, lot in lots.items()):  # else too few
        for n, lot in lots.items():
            if lot < limit:
                shares[n] = Share.VALIDATION if lot < VALIDATION else Share.TEST
        _exclude_copies(items, shares, [n for n, lot in lots.items() if lot < limit])
    return shares


def seen_before(items: Sequence[Item], fingerprints: Sequence[bytes]) -> Flags:
    """Whether each image is a copy or near copy of one of those behind `fingerprints`."""
    prints, known = [item.image.fingerprint for item in items], set(fingerprints)
    seen = np.array([one in known for one in prints], dtype=bool)
    others = np.flatnonzero(~seen)  # Only these need be compared with every one.
    seen[others[near_duplicates([prints[n] for n in others], fingerprints)[0]]] = True
    return seen


def _lots(gold: Sequence[Item], fitted: Sequence[bytes]) -> list[float]:
    """From 0 to 1: the least hash in each image's group of near copies, or 1 if one was fitted."""
    prints = [item.image.fingerprint for item in gold]
    first, second = near_duplicates(prints, prints)
    links = coo_array((np.ones(len(first)), (first, second)), shape=(len(gold), len(gold)))
    count, groups = connected_components(links, directed=False)
    # The least of several hashes is small, so one end of it picks the image and the other the lot.
    digests = ["g"] * count
    for item, group in zip(gold, groups, strict=True):
        digests[group] = min(digests[group], item.image.digest)
    lots = np.array([int(digest[-8:], 16) / 16**8 for digest in digests])
    lots[groups[seen_before(gold, fitted)]] = 1
    return [float(lot) for lot in lots[groups]]


def _exclude_copies(items: Sequence[Item], shares: list[Share], of: Sequence[int]) -> None:
    train = [n for n, share in enumerate(shares) if share == Share.TRAIN]
    held = [items[n].image.fingerprint for n in of]
    for n, copy in zip(train, seen_before([items[n] for n in train], held), strict=True):
        if copy:
            shares[n] = Share.EXCLUDED
