"""Where each image of a row stands, for some labels, after the decisions so far."""

from collections.abc import Sequence

import numpy as np

from capsight.core.boxes import Floats, Ints
from capsight.services.grid.views import CellState
from capsight.services.workbench.analysis import SIDES, Pairs
from capsight.services.workbench.counting import Tally


def image_states(live: Tally, row: int, labels: Sequence[int] | None) -> tuple[Ints, Floats]:
    """Each state and mismatch score, by ascending id."""
    inside = live.image_rows == row

    def bearing(among: Pairs) -> Pairs:
        kept = np.flatnonzero(inside[among.images])
        if labels is not None:
            kept = kept[np.isin(among.labels[kept], labels)]
        return Pairs(*(array[kept] for array in vars(among).values()))

    found, still = bearing(live.original), bearing(live.pairs)
    states = np.full(len(inside), CellState.UNRELATED, dtype=np.int64)
    states[found.images] = CellState.MATCHED
    states[found.images[found.sides > 0]] = CellState.SETTLED
    unsettled = np.flatnonzero(still.sides > 0)
    unsettled = unsettled[np.argsort(-still.scores[unsettled], kind="stable")]
    images, worst = np.unique(still.images[unsettled], return_index=True)
    state_of = np.array([CellState[side.name] for side in SIDES])
    states[images] = state_of[still.sides[unsettled[worst]]]
    scores = np.bincount(still.images[unsettled], still.scores[unsettled], len(inside))
    return states[inside], scores[inside].astype(np.float32)
