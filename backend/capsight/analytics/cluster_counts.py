"""Choosing the numbers of clusters by a grid search over Equation 3:

    CV − SSE^I − SSE^C

CV is the standard deviation of the block means over their mean, with blocks weighted by their
size. All three improve with every further cluster. So each is scaled to run from 0 to 1 over the
grid, and a cluster is added only if it brings its share of that.
"""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from capsight.analytics.coclustering import (
    Partition,
    Problem,
    compact,
    micro_clusters,
    polish,
    refine,
    spectral_points,
)
from capsight.core.boxes import Flags, Floats, Ints

MOST_CLUSTERS = 14
LEAST_IN_ROW = 10
"""On average: the images that a row shows."""

_PRICE = 0.7
"""What a cluster must bring, as a share of the average over the grid."""
_FAMILIAR = 0.9
"""Last round's clusters stay while they explain this share of what new ones would."""


def cocluster(
    problem: Problem, previous: Partition | None = None, held: Flags | None = None
) -> Partition:
    """`previous` has last round's clusters, and −1 for what is new. `held` images keep theirs."""
    micro = micro_clusters(problem)
    small = problem.merged(micro)
    label_points, image_points = spectral_points(small, MOST_CLUSTERS)
    count, width = problem.relations.shape
    label_cuts = cuts(label_points, min(MOST_CLUSTERS, max(min(width, 4), width // 2)))
    image_cuts = cuts(image_points, min(MOST_CLUSTERS, max(1, count // LEAST_IN_ROW)))
    grid = [refine(small, Partition(p, q), rounds=8) for p in label_cuts for q in image_cuts]
    chosen = best_counts(small, grid)
    fresh = _finished(problem, Partition(chosen.labels, chosen.images[micro]), None)
    if previous is None or previous.labels.max() < 0 or previous.images.max() < 0:
        return fresh
    start = Partition(
        carried(previous.labels, fresh.labels), carried(previous.images, fresh.images)
    )
    familiar = _finished(problem, start, held)
    return familiar if held is not None and held.any() else preferred(problem, familiar, fresh)


def cuts(points: Floats, most: int) -> list[Ints]:
    """Starts with 1 to `most` clusters, from Ward's tree. Equal points are never parted."""
    if len(points) < 2:
        return [np.zeros(len(points), dtype=np.int64)]
    merges = linkage(points, "ward")
    distinct = 1 + int((merges[:, 2] > 1e-6).sum())
    counts = range(1, min(most, distinct) + 1)
    return [compact(fcluster(merges, count, "maxclust")) for count in counts]


def best_counts(problem: Problem, grid: Sequence[Partition], skip: int = 0) -> Partition:
    """The best by Equation 3, but for the first `skip`, which only set the scale."""
    terms = np.array([problem.explained(partition) for partition in grid])
    terms[:, 0] **= 0.5  # CV, but for the mean, which is the same for all.
    gains, prices = _spread(terms), _spread(np.array([partition.counts for partition in grid]))
    price = _PRICE * gains.shape[1] / max(prices.shape[1], 1)
    scores = gains.sum(axis=1) - price * prices.sum(axis=1)
    return grid[skip + int(scores[skip:].argmax())]


def carried(previous: Ints, fresh: Ints) -> Ints:
    """Last round's clusters, and, while there is room, the fresh ones that are mostly new."""
    new = previous < 0
    start = previous.copy()
    sizes = np.bincount(fresh)
    for cluster in np.argsort(-sizes):
        members = new & (fresh == cluster)
        if (
            members.sum() > 0.8 * sizes[cluster]
            and len(np.unique(start[start >= 0])) < MOST_CLUSTERS
        ):
            start[members] = start.max() + 1
    return start


def preferred(problem: Problem, familiar: Partition, fresh: Partition) -> Partition:
    old, new = (sum(problem.explained(partition)) for partition in (familiar, fresh))
    return familiar if old >= _FAMILIAR * new else fresh


def _finished(problem: Problem, start: Partition, held: Flags | None) -> Partition:
    rough = refine(problem, start, rounds=10, held=held)
    labels = polish(problem.label_points(rough.images), rough.labels)
    return refine(problem, Partition(labels, rough.images), rounds=10, held=held).compacted()


def _spread(columns: Floats) -> Floats:
    """The columns that vary, each from 0 to 1."""
    spans = np.ptp(columns, axis=0)
    varying = spans > 1e-6
    spread: Floats = (columns - columns.min(axis=0))[:, varying] / spans[varying]
    return spread
