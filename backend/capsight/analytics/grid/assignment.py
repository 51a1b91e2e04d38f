"""Giving each point a cell of its own, on a k-nearest-neighbour graph.

It minimises  Σ_i |p_i − c_π(i)|²  over the one-to-one π that use only the graph's edges. A graph
of the nearest cells alone holds no such π where points crowd. So the points are first spread
evenly, and the graph is then repaired with the edges of one matching that is known to be perfect.
"""

import lap
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from capsight.core.boxes import Ints

Points = NDArray[np.float64]
"""(N, 2): x and y."""

NEIGHBOURS = 24
_SWEEPS = 16
_DIRECTIONS = 8
_COST_STEPS = 64
"""To a squared cell. Jonker-Volgenant is several times faster on whole numbers."""


def assign(points: Points, cells: Points) -> Ints:
    """The index of each point's cell. There are as many cells as points, one unit apart."""
    count = len(points)
    spread = _spread(points, cells)
    _, nearest = KDTree(cells).query(spread, k=range(1, min(NEIGHBOURS, count) + 1))
    ends = np.column_stack([nearest, matching_by_halves(spread, cells)])
    starts = np.arange(count).repeat(ends.shape[1])
    graph = csr_array((np.ones(ends.size), (starts, ends.ravel())), shape=(count, count))
    offsets = spread.repeat(np.diff(graph.indptr), axis=0) - cells[graph.indices]
    costs = (_COST_STEPS * np.square(offsets).sum(axis=1)).round()
    chosen, _ = lap.lapmod(count, costs, graph.indptr, graph.indices, return_cost=False)
    return np.asarray(chosen, dtype=np.int64)


def matching_by_halves(points: Points, cells: Points) -> Ints:
    """A perfect matching that keeps order: both sets are halved, across and down by turns."""
    count = len(points)
    ours, theirs = np.arange(count), np.arange(count)
    for depth in range(count.bit_length() + 1):
        part = (np.arange(count) << depth) // count
        axes = [1 - depth % 2, depth % 2]  # The last one decides.
        ours = ours[np.lexsort((*points[ours].T[axes], part))]
        theirs = theirs[np.lexsort((*cells[theirs].T[axes], part))]
    matching: Ints = theirs[ours.argsort()]
    return matching


def _spread(points: Points, cells: Points) -> Points:
    """Sliced optimal transport: along many directions, points move to the cells of their rank."""
    centred = points - points.mean(axis=0)
    moved: Points = cells.mean(axis=0) + centred * cells.std(axis=0) / (centred.std(axis=0) + 1e-9)
    for sweep in range(_SWEEPS):
        angles = np.pi * (np.arange(_DIRECTIONS) + sweep * 0.618) / _DIRECTIONS
        directions = np.column_stack([np.cos(angles), np.sin(angles)])  # (D, 2)
        along = directions @ moved.T  # (D, N)
        wanted = np.empty_like(along)
        np.put_along_axis(wanted, along.argsort(axis=1), np.sort(directions @ cells.T), axis=1)
        moved = moved + 2 / _DIRECTIONS * (wanted - along).T @ directions
    return moved
