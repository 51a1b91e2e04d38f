"""Validation propagation (Chen et al., section 5.3), among the detections of one label.

A confirmed box reaches its ten nearest sure detections, and they reach theirs. A rejection or a
relabelling spreads likewise, to detections that are clearly more like it than like any box that
people gave the label. A reached detection's weight is FADE^hop.
"""

from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Flags, Floats

NEIGHBOURS = 10
HOPS = 3
MOST_REACHED = 40
"""By one decision, so that a person can still look at all of it."""
SURE = 0.8
FADE = 0.9

_ALIKE = 0.5
"""The least cosine of neighbours."""
_MARGIN = 0.1
"""How much more like a wrong box than like a right one a detection must be."""
_PAIRS_AT_ONCE = 2**22


@dataclass(frozen=True)
class Reached:
    row: int
    """Among the detections."""
    seed: int
    hop: int

    @property
    def weight(self) -> float:
        return FADE**self.hop


@dataclass(frozen=True)
class _Rivals:
    """Boxes on which people decided the opposite. A link must be closer than they are."""

    looks: Floats
    margin: float

    def least(self, looks: Floats) -> Floats:
        """The cosine that reaches each of these detections."""
        nearest = (looks @ self.looks.T).max(axis=1, initial=-1)
        least: Floats = np.maximum(nearest + self.margin, _ALIKE)
        return least


def spread_confirmations(
    looks: Floats, confidences: Floats, seeds: Floats, wrong: Floats
) -> list[Reached]:
    """All are unit vectors. `wrong` are boxes that people said do not have the label."""
    sure = np.flatnonzero(confidences >= SURE)
    found = _spread(looks[sure], seeds, _Rivals(wrong, 0))
    return [Reached(int(sure[one.row]), one.seed, one.hop) for one in found]


def spread_denials(looks: Floats, seeds: Floats, right: Floats) -> list[Reached]:
    """`right` are the boxes that people gave the label."""
    return _spread(looks, seeds, _Rivals(right, _MARGIN))


def _spread(looks: Floats, seeds: Floats, rivals: _Rivals) -> list[Reached]:
    """Breadth first, and the closest pairs first."""
    reached: list[Reached] = []
    free = np.ones(len(looks), dtype=bool)
    counts = np.zeros(len(seeds), dtype=np.int64)
    frontier, origins = seeds, np.arange(len(seeds))
    for hop in range(1, HOPS + 1):
        start = len(reached)
        for _, source, row in sorted(_links(looks, free, frontier, seeds[origins], rivals)):
            seed = int(origins[source])
            if free[row] and counts[seed] < MOST_REACHED:
                free[row] = False
                counts[seed] += 1
                reached.append(Reached(row, seed, hop))
        going_on = [one for one in reached[start:] if counts[one.seed] < MOST_REACHED]
        frontier = looks[[one.row for one in going_on]]
        origins = np.array([one.seed for one in going_on], dtype=np.int64)
    return reached


def _links(
    looks: Floats, free: Flags, frontier: Floats, seeds: Floats, rivals: _Rivals
) -> list[tuple[float, int, int]]:
    """(distance, frontier's row, detection's row) for each frontier box's nearest free detections.

    They must also be nearly close enough to the seed behind it, or a chain could drift anywhere.
    """
    links: list[tuple[float, int, int]] = []
    count = min(NEIGHBOURS, int(free.sum()))
    step = min(256, 1 + _PAIRS_AT_ONCE // max(len(looks), 1))
    for start in range(0, len(frontier) if count else 0, step):
        part = slice(start, start + step)
        cosines = np.where(free, frontier[part] @ looks.T, -2)
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        cosines = np.take_along_axis(cosines, nearest, axis=1)
        rows, places = np.unique(nearest, return_inverse=True)
        least = rivals.least(looks[rows])[places]
        to_seed = np.einsum("sc,snc->sn", seeds[part], looks[nearest])
        close = (cosines >= least) & (to_seed >= least - _MARGIN / 2)
        columns = (1 - cosines[close], start + close.nonzero()[0], nearest[close])
        links += zip(*(column.tolist() for column in columns), strict=True)
    return links
