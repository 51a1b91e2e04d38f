"""Outlier-biased representatives, drawn bottom-up through the image hierarchy.

    probability ∝ radius of the k nearest neighbours + mismatch score

Both are scaled to a mean of 1 in the row.
"""

from dataclasses import dataclass

import numpy as np

from capsight.analytics.hierarchies import ImageGroup
from capsight.core.boxes import Floats, Ints

_NEIGHBOURS = 5
_REFERENCES = 400


@dataclass(frozen=True, eq=False)
class Candidates:
    ids: Ints  # (N,)
    vectors: Floats  # (N, any width)
    mismatch_scores: Floats  # (N,)


def representatives(row: ImageGroup, images: Candidates, count: int) -> Ints:
    """Positions in `images`. However many are taken from the front, they cover the sub-clusters."""
    weights = np.zeros(len(images.ids))
    terms = (_radii(images.vectors[row.members]), images.mismatch_scores[row.members])
    weights[row.members] = 1e-6 + sum(term / max(term.mean(), 1e-12) for term in terms)

    def draw(group: ImageGroup) -> Ints:
        if not group.parts:
            waits = -np.log(_luck(images.ids[group.members])) / weights[group.members]
            return group.members[np.argsort(waits)[:count]]
        drawn = [draw(part) for part in group.parts]
        turns = [
            (np.arange(len(chosen)) + 0.5) / weights[part.members].sum()
            for part, chosen in zip(group.parts, drawn, strict=True)
        ]
        return np.concatenate(drawn)[np.argsort(np.concatenate(turns), kind="stable")[:count]]

    return draw(row)


def _radii(vectors: Floats) -> Floats:
    """To the k-th nearest of a sample of the row."""
    others = vectors[:: 1 + len(vectors) // _REFERENCES]
    squares = (others**2).sum(axis=1) - 2 * vectors @ others.T
    k = min(_NEIGHBOURS, len(others) - 1)
    nearest = np.partition(squares, k, axis=1)[:, k] + (vectors**2).sum(axis=1)
    radii: Floats = np.sqrt(nearest.clip(min=0))
    return radii


def _luck(ids: Ints) -> Floats:
    """Uniform in (0, 1), and the same for an image in every round, so that rows stay familiar."""
    mixed = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    luck: Floats = (((mixed >> np.uint64(41)) + 0.5) / 2**23).astype(np.float32)
    return luck
