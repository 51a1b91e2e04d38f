"""Ordering the tree's branches and the rows so that few links cross: the barycentre heuristic."""

from collections.abc import Mapping

import numpy as np

from capsight.analytics.tree import ROOT, Tree
from capsight.core.boxes import Floats, Ints

_SWEEPS = 8


def untangled(tree: Tree, links: Mapping[int, Floats], rows: Ints) -> tuple[Tree, Ints]:
    """`links` has each label's weight with each row. The search starts from the order given, and
    leaves it only for a clearly better one."""

    def weights(one: Tree) -> Floats:
        return np.array([links[label] for label in one.labels[ROOT]])

    best, least = (tree, rows), crossings(weights(tree)[:, rows])
    for _ in range(_SWEEPS):
        rows = rows[np.argsort(_barycentres(weights(tree)[:, rows].T), kind="stable")]
        sums = [sum(links[label][rows] for label in tree.labels[key]) for key in tree.parents]
        places = dict(zip(tree.parents, _barycentres(np.array(sums)), strict=True))
        tree = Tree({key: tree.parents[key] for key in sorted(places, key=places.__getitem__)})
        if (crossed := crossings(weights(tree)[:, rows])) < 0.95 * least:
            best, least = (tree, rows), crossed
    return best


def crossings(weights: Floats) -> float:
    """Of links (left, right), each crossing counted by the product of the two weights."""
    above = weights.cumsum(axis=0) - weights
    above_and_after = above.sum(axis=1, keepdims=True) - above.cumsum(axis=1)
    return float((weights * above_and_after).sum())


def _barycentres(weights: Floats) -> Floats:
    """What has no link goes last."""
    totals = weights.sum(axis=1)
    means = weights @ np.arange(weights.shape[1]) / np.maximum(totals, 1e-9)
    return np.where(totals > 0, means, np.inf)
