"""t-SNE, cut down to what a grid can show.

It minimises  KL(P ‖ Q),  where P holds the images' affinities to their nearest neighbours and
Q_ij ∝ 1 / (1 + |y_i − y_j|²). Most of a full run's steps only widen the gaps between clusters,
which the grid closes again, so a short run with a coarse Barnes-Hut tree loses little here.
"""

import numpy as np

from capsight.analytics.grid.assignment import Points
from capsight.core.boxes import Floats, Ints
from capsight.core.progress import Progress, silent, tracked

STAGE = "Laying out the grids"
NEIGHBOURS = 60
PERPLEXITY = 20
_COLD = ((12.0, 25), (2.0, 25), (1.0, 50))
"""Each phase's exaggeration and steps."""
_WARM = ((1.0, 60),)
_THETA = 1.0
_FEWEST = 5
_BLOCK = 2048


def embed(vectors: Floats, start: Points | None = None, progress: Progress = silent) -> Points:
    """Places in the plane for distinct vectors. From `start`, they move only as they must."""
    # Importing it takes a second, which a server whose layouts are all cached need never spend.
    from openTSNE import TSNEEmbedding, affinity, nearest_neighbors

    points = _principal_plane(vectors) if start is None else start - start.mean(axis=0)
    if len(vectors) < _FEWEST:
        return points
    count = min(NEIGHBOURS, len(vectors) - 1)
    indices, distances = nearest(vectors, vectors, count + 1)
    affinities = affinity.PerplexityBasedNN(
        knn_index=nearest_neighbors.PrecomputedNeighbors(indices[:, 1:], distances[:, 1:]),
        perplexity=min(PERPLEXITY, count / 3),
    )
    width = 0.01 if start is None else 0.3 * np.sqrt(len(vectors))
    # Points that start in one place would never part.
    points = points / (points.std() + 1e-9) + np.random.default_rng(0).normal(0, 1e-3, points.shape)
    embedding = TSNEEmbedding(width * points, affinities, negative_gradient_method="bh")
    for exaggeration, steps in tracked(_COLD if start is None else _WARM, STAGE, progress):
        embedding.optimize(
            steps, exaggeration=exaggeration, momentum=0.8, theta=_THETA, inplace=True
        )
    return np.array(embedding)


def nearest(vectors: Floats, among: Floats, count: int) -> tuple[Ints, Floats]:
    """The indices of each vector's `count` nearest in `among`, nearest first, and the distances."""
    lengths = np.square(among).sum(axis=1)
    indices, distances = [], []
    for first in range(0, len(vectors), _BLOCK):
        block = vectors[first : first + _BLOCK]
        squares = (-2 * block) @ among.T
        squares += lengths
        found = squares.argpartition(count - 1, axis=1)[:, :count]
        own = np.take_along_axis(squares, found, axis=1) + np.square(block).sum(axis=1)[:, None]
        indices.append(np.take_along_axis(found, own.argsort(axis=1), axis=1))
        distances.append(np.sqrt(np.sort(own, axis=1).clip(min=0)))
    return np.concatenate(indices), np.concatenate(distances)


def _principal_plane(vectors: Floats) -> Points:
    centred = vectors - vectors.mean(axis=0)
    _, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    plane = axes[:, :-3:-1]
    points: Points = centred @ (plane * np.sign(plane[np.abs(plane).argmax(axis=0), [0, 1]]))
    return points
