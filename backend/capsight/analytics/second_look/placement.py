"""How well a box sits on what looks like its label, and which nearby box sits best.

A box's fit is the correlation, over a window around it, between being inside the box and a map of
how much each token resembles the label. It owes nothing to the detector, which may have learned
the wrong place.
"""

from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Floats

_STEPS = (-0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6)
_MOVES = np.array([(a, b) for a in _STEPS for b in _STEPS if b - a > -0.7], dtype=np.float32)
"""How far the two sides along one axis move, in box sides."""
_STAY = int(np.abs(_MOVES).sum(axis=1).argmin())
_MARGIN = 0.7
_LEAST_SIDE = 1.5
"""In tokens. Smaller boxes move as far as one of this size."""
_BLANK = 0.25
"""Background that is imagined around a box, in box areas, since one may fill its image."""
_TAKEN = 0.9
"""How much less a token counts when another box of the label accounts for it."""


@dataclass(frozen=True, eq=False)
class Placement:
    fit: Floats  # (K,), from -1 to 1
    best_fit: Floats  # (K,)
    best: Floats  # (K, 4), in fractions


def place(maps: Floats, boxes: Floats, taken: Floats) -> Placement:
    """`boxes` are in fractions. Each has its own `maps` and `taken` tokens, (K, grid, grid)."""
    grid, rows = maps.shape[-1], np.arange(len(boxes))
    low, high = grid * boxes[:, :2], grid * boxes[:, 2:]
    sides = np.maximum(high - low, _LEAST_SIDE)
    weights = masks(np.hstack([low - _MARGIN * sides, high + _MARGIN * sides]) / grid, grid)
    weights *= 1 - _TAKEN * taken * (1 - masks(boxes, grid))
    blank = _BLANK * sides.prod(axis=1)[:, None, None]
    total = weights.sum(axis=(1, 2), keepdims=True) + blank
    mean = (weights * maps).sum(axis=(1, 2), keepdims=True) / total
    variance = (weights * maps**2).sum(axis=(1, 2), keepdims=True) / total - mean**2

    starts = (low[..., None] + _MOVES[:, 0] * sides[..., None]).clip(0, grid)  # (K, 2, moves)
    ends = (high[..., None] + _MOVES[:, 1] * sides[..., None]).clip(0, grid)
    across, down = _covered(starts, ends, grid).swapaxes(0, 1)  # (K, moves, grid)
    inside, excess = down @ np.stack([weights, weights * (maps - mean)]) @ across.mT
    fits = excess / np.sqrt((inside * (total - inside) * variance).clip(min=1e-6))
    y, x = np.divmod(fits.reshape(len(boxes), len(_MOVES) ** 2).argmax(axis=1), len(_MOVES))
    best = np.stack([starts[rows, 0, x], starts[rows, 1, y], ends[rows, 0, x], ends[rows, 1, y]], 1)
    fit, best_fit = fits[:, _STAY, _STAY], fits[rows, y, x]
    return Placement(fit, best_fit, np.where((best_fit > fit)[:, None], best / grid, boxes))


def masks(boxes: Floats, grid: int) -> Floats:
    """The share (K, grid, grid) of each token that lies in each box."""
    covered = _covered(grid * boxes[:, :2], grid * boxes[:, 2:], grid)
    return covered[:, 1, :, None] * covered[:, 0, None, :]


def _covered(starts: Floats, ends: Floats, grid: int) -> Floats:
    cells = np.arange(grid, dtype=np.float32)
    shares: Floats = np.minimum(ends[..., None], cells + 1) - np.maximum(starts[..., None], cells)
    return shares.clip(min=0)
