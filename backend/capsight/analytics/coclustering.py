"""Multi-type relational co-clustering of labels and images. It minimises Equation 2:

    ‖M − D^C S (D^I)ᵀ‖² + ‖X^C − D^C F^C‖² + ‖X^I − D^I F^I‖²

M says which label matches which image, X are vectors, D memberships, F centres and S block means.
With one side's clusters fixed, that is k-means on the other side's `*_points`.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from capsight.core.boxes import Flags, Floats, Ints

_MATCH_WEIGHT = 0.5
"""At 1, the images without a match, which most need a look, end up in one row of everything."""
_SPECTRAL_ROUNDS = 3
_PCA_SAMPLE = 4000
_MICRO_SAMPLE = 12_000
_MICRO_CLUSTERS = 256


@dataclass(frozen=True, eq=False)
class Partition:
    labels: Ints  # (L,): the cluster of each
    images: Ints  # (N,)

    @property
    def counts(self) -> tuple[int, int]:
        return len(np.unique(self.labels)), len(np.unique(self.images))

    def compacted(self) -> Self:
        """With the clusters numbered from 0, without gaps."""
        return type(self)(compact(self.labels), compact(self.images))


@dataclass(frozen=True, eq=False)
class Problem:
    relations: sparse.csr_array | Floats  # (N, L): M, transposed
    labels: Floats  # (L, any width)
    images: Floats  # (N, any width)
    weights: Floats  # (N,): how many images each stands for

    @classmethod
    def scaled(
        cls, matches: sparse.csr_array, labels: Floats, images: Floats, width: int | None = 64
    ) -> Self:
        """In a single cluster, each X costs 1 and M half that. Vectors keep `width` components.

        A label's matches are divided by the root of their number, so that one which is nearly
        everywhere weighs little more than any other.
        """
        counts = matches.sum(axis=0)
        relations = sparse.csr_array(matches * (counts + counts.mean() / 2 + 1e-9) ** -0.5)
        values = relations.data
        scatter = values @ values - values.sum() ** 2 / np.prod(matches.shape)
        relations = (relations * _inverse_root(scatter / _MATCH_WEIGHT)).astype(np.float32)
        ones = np.ones(len(images), dtype=np.float32)
        return cls(relations, _centred(labels, width), _centred(images, width), ones)

    def of_labels(self, which: Ints) -> Self:
        return replace(self, relations=self.relations[:, which], labels=self.labels[which])

    def of_images(self, which: Ints) -> Self:
        return type(self)(
            self.relations[which], self.labels, self.images[which], self.weights[which]
        )

    def merged(self, images: Ints) -> Self:
        """With one weighted image for each cluster, which moves the cost by a constant."""
        members = _members(images, self.weights)
        sizes = members.sum(axis=0)
        means = (members / np.maximum(sizes, 1e-9)).T
        return type(self)(_dense(means @ self.relations), self.labels, means @ self.images, sizes)

    def label_points(self, images: Ints) -> Floats:
        members = _members(images, self.weights)
        profile = _dense(members.T @ self.relations).T / np.sqrt(members.sum(axis=0) + 1e-9)
        return np.hstack([profile, self.labels], dtype=np.float32)

    def image_points(self, labels: Ints) -> Floats:
        members = _members(labels)
        profile = _dense(self.relations @ members) / np.sqrt(members.sum(axis=0) + 1e-9)
        return np.hstack([profile, self.images], dtype=np.float32)

    def cost(self, partition: Partition) -> float:
        """Equation 2."""
        relations = _dense(self.relations)
        single = _scatter(relations.reshape(-1, 1), self.weights.repeat(relations.shape[1]))
        single += _scatter(self.labels, np.ones(len(self.labels), dtype=np.float32))
        return single + _scatter(self.images, self.weights) - sum(self.explained(partition))

    def explained(self, partition: Partition) -> tuple[float, float, float]:
        """How much less each term costs than in a single cluster: M's, X^C's and X^I's."""
        rows = self.merged(partition.images)
        members = _members(partition.labels)
        sizes = members.sum(axis=0)
        cells = np.outer(rows.weights, sizes)
        blocks = rows.relations @ members / np.maximum(sizes, 1)
        return (
            _scatter(blocks.reshape(-1, 1), cells.ravel()),
            _scatter(members.T @ self.labels / np.maximum(sizes, 1)[:, None], sizes),
            _scatter(rows.images, rows.weights),
        )


def micro_clusters(problem: Problem) -> Ints:
    """A few hundred tight groups of images, which stand in for them while counts are tried."""
    count, width = problem.relations.shape
    if count <= _MICRO_CLUSTERS:
        return np.arange(count)
    sample = np.random.default_rng(0).permutation(count)[:_MICRO_SAMPLE]
    each = np.arange(width)
    points = problem.of_images(sample).image_points(each)
    centres = points[:_MICRO_CLUSTERS]
    for _ in range(6):
        groups = compact(_distances(points, centres).argmin(axis=1))
        centres, _ = _centres(points, groups, np.ones(len(points), dtype=np.float32))
    blocks = np.array_split(np.arange(count), 1 + count // _MICRO_SAMPLE)
    nearest = [
        _distances(problem.of_images(block).image_points(each), centres).argmin(axis=1)
        for block in blocks
    ]
    return compact(np.concatenate(nearest))


def spectral_points(problem: Problem, rank: int) -> tuple[Floats, Floats]:
    """Labels and images in the relaxed solution, found by alternating their top eigenvectors."""
    roots = np.sqrt(problem.weights)[:, None]
    relations, images = _dense(problem.relations) * roots, problem.images * roots
    basis, _ = _leading(np.hstack([relations.T, problem.labels]), rank)
    for _ in range(_SPECTRAL_ROUNDS):
        across, image_values = _leading(np.hstack([relations @ basis, images]), rank)
        basis, label_values = _leading(np.hstack([relations.T @ across, problem.labels]), rank)
    return basis * label_values, across * image_values / roots


def refine(
    problem: Problem, start: Partition, rounds: int = 30, held: Flags | None = None
) -> Partition:
    """Reassign images and labels in turn, until next to nothing moves.

    Those in cluster −1 start in the nearest one. `held` images stay where they are.
    """
    labels, images = start.labels, start.images
    for _ in range(rounds):
        moved = reassign(problem.image_points(labels), images, problem.weights)
        if held is not None:
            moved[held] = images[held]
        settled = np.mean(moved != images) < 0.002
        before, images = labels, moved
        labels = reassign(problem.label_points(images), labels)
        if settled and np.array_equal(before, labels):
            break
    return Partition(labels, images)


def reassign(points: Floats, clusters: Ints, weights: Floats | None = None) -> Ints:
    """One step of k-means. A cluster that is empty stays so."""
    centres, sizes = _centres(points, clusters, weights)
    distances = _distances(points, centres)
    distances[:, sizes == 0] = np.inf
    nearest: Ints = distances.argmin(axis=1)
    return nearest


def polish(points: Floats, clusters: Ints) -> Ints:
    """Hartigan's moves, the best first. Among few points, each drags its own centre along and so
    looks well placed to `reassign`."""
    clusters, each = clusters.copy(), np.arange(len(points))
    squares = (points**2).sum(axis=1, keepdims=True)
    for _ in each:
        centres, sizes = _centres(points, clusters, None)
        distances = _distances(points, centres) + squares
        own = sizes[clusters]
        leaving = np.where(own > 1, distances[each, clusters] * own / np.maximum(own - 1, 1), 0)
        gains = leaving[:, None] - np.where(sizes > 0, distances * sizes / (sizes + 1), np.inf)
        gains[each, clusters] = 0
        point, cluster = np.unravel_index(gains.argmax(), gains.shape)
        if gains[point, cluster] < 1e-7:
            break
        clusters[point] = cluster
    return clusters


def compact(clusters: Ints) -> Ints:
    return np.unique(clusters, return_inverse=True)[1]


def _members(clusters: Ints, weights: Floats | None = None) -> sparse.csr_array | Floats:
    """D, (items, clusters), with each item's weight in place of 1. Cluster −1 is none."""
    shape = (len(clusters), int(clusters.max()) + 1)
    values = (clusters >= 0).astype(np.float32) * (1 if weights is None else weights)
    if shape[0] * shape[1] > 2_000_000:
        return sparse.csr_array((values, clusters.clip(min=0), np.arange(shape[0] + 1)), shape)
    members = np.zeros(shape, dtype=np.float32)
    members[np.arange(shape[0]), clusters] = values
    return members


def _centres(points: Floats, clusters: Ints, weights: Floats | None) -> tuple[Floats, Floats]:
    members = _members(clusters, weights)
    sizes = members.sum(axis=0)
    return members.T @ points / np.maximum(sizes, 1e-9)[:, None], sizes


def _distances(points: Floats, centres: Floats) -> Floats:
    """Squared, less each point's own squared length."""
    distances: Floats = points @ (-2 * centres.T)
    distances += (centres**2).sum(axis=1)
    return distances


def _scatter(points: Floats, weights: Floats) -> float:
    mean = np.average(points.astype(float), axis=0, weights=weights)
    return float(weights @ ((points - mean) ** 2).sum(axis=1))


def _leading(matrix: Floats, rank: int) -> tuple[Floats, Floats]:
    vectors, values, _ = np.linalg.svd(matrix, full_matrices=False)
    return vectors[:, :rank], values[:rank]


def _centred(vectors: Floats, width: int | None) -> Floats:
    centred: Floats = vectors - vectors.mean(axis=0, dtype=float).astype(np.float32)
    scale = _inverse_root(float(np.einsum("ij,ij->i", centred, centred).sum(dtype=float)))
    if width is not None and width < min(centred.shape):
        sample = centred[:: 1 + len(centred) // _PCA_SAMPLE]
        centred = centred @ np.linalg.eigh(sample.T @ sample)[1][:, -width:]
    return (centred * scale).astype(np.float32)


def _inverse_root(scatter: float) -> float:
    """0 for what is only rounding, so that identical items are not told apart by it."""
    return float(scatter**-0.5) if scatter > 1e-6 else 0.0


def _dense(matrix: sparse.sparray | Floats) -> Floats:
    dense: Floats = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return dense
