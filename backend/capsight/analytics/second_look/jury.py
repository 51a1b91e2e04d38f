"""Naming a box from examples in other images, so that a wrong box never vouches for itself.

With z the box's whitened vector, and a label's examples outside the box's image,

    logit(label) = a·cos(z, their mean) + b·log mean exp(12·(cos(z, example) − 1)) + c·log(1 + n)

where n is how many boxes they stand for. The first term is a linear classifier, the second its
nearest neighbours, the third a prior. a, b and c are fitted to each project by cross-validation.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import softmax

from capsight.core.boxes import Flags, Floats, Ints

_USUAL_MIX = np.array([8.0, 0.8, 1.3], dtype=np.float32)
_PULL = 2.0
"""How firmly the usual mix holds against few boxes."""
_WRONG_SHARE = 0.1
"""Of the labels that the mix is fitted to."""
_SHRINKAGE = 3.0
_NEARNESS = 12.0
_MOST_EXAMPLES, _EXAMPLES_A_LABEL = 12_000, (12, 200)
_CALIBRATION_BOXES = 600


@dataclass(frozen=True, eq=False)
class Hearing:
    """What the examples outside one image say of K boxes in it."""

    seen: Floats  # (K, channels), whitened
    means: Floats  # (labels, channels), unit; 0 for a label without examples
    witnesses: Floats  # (labels,): how many examples spoke
    terms: Floats  # (K, labels, 3)
    kinship: Floats  # (K, R): the cosine with each person's box, and 0 with the other examples


@dataclass(frozen=True, eq=False)
class Jury:
    examples: Floats  # (R, channels), whitened
    labels: Ints  # (R,), positions
    image_ids: Ints  # (R,)
    drawn: Flags  # (R,): whether an example is a person's box, and not a detection
    counts: Ints  # (labels,): how many boxes the examples were chosen from
    whitening: Floats  # (channels, channels)
    mix: Floats  # (3,)

    @cached_property
    def _members(self) -> csr_array:
        """(labels, R)"""
        rows = np.arange(len(self.labels))
        ones = np.ones(len(rows), dtype=np.float32)
        return csr_array((ones, (self.labels, rows)), shape=(len(self.counts), len(rows)))

    @cached_property
    def _sums(self) -> Floats:
        sums: Floats = self._members @ self.examples
        return sums

    def whitened(self, vectors: Floats) -> Floats:
        return _directions(vectors @ self.whitening)

    def hear(self, seen: Floats, image_id: int) -> Hearing:
        own = self.image_ids == image_id
        witnesses = self._members @ (~own).astype(np.float32)
        sums = self._sums.copy()
        np.subtract.at(sums, self.labels[own], self.examples[own])
        means = _directions(sums) * (witnesses > 0)[:, None]
        cosines = self.examples @ seen.T
        near = np.exp(_NEARNESS * (cosines - 1))
        near[own] = 0
        density = (self._members @ near).T / witnesses.clip(min=1)
        others = self.counts - np.bincount(self.labels[own], minlength=len(self.counts))
        terms = (seen @ means.T, np.log(density + np.exp(-_NEARNESS)), np.log1p(others))
        stacked = np.stack(np.broadcast_arrays(*terms), axis=-1, dtype=np.float32)
        return Hearing(seen, means, witnesses, stacked, cosines.T * (self.drawn & ~own))

    def nearest(self, seen: Floats, label: int, image_id: int) -> Ints:
        """The rows of a label's examples in other images, most like one box first, one an image."""
        rows = np.flatnonzero((self.labels == label) & (self.image_ids != image_id))
        rows = rows[np.argsort(-(self.examples[rows] @ seen))]
        return rows[np.sort(np.unique(self.image_ids[rows], return_index=True)[1])]


def shortlist(labels: Ints, drawn: Flags, label_count: int) -> Ints:
    """Which boxes serve as examples: a bounded number of each label, people's before detections."""
    most = np.clip(_MOST_EXAMPLES // max(label_count, 1), *_EXAMPLES_A_LABEL)
    order = np.lexsort((np.random.default_rng(0).random(len(labels)), ~drawn, labels))
    ranks = np.arange(len(labels)) - labels[order].searchsorted(labels[order])
    return np.sort(order[ranks < most])


def empanel(looks: Floats, labels: Ints, image_ids: Ints, drawn: Flags, counts: Ints) -> Jury:
    """From the examples' plain vectors. Only those that people have `drawn` set the mix."""
    channels = looks.shape[1]
    unchanged = np.eye(channels, dtype=np.float32)
    plain = Jury(looks, labels, image_ids, drawn, counts, unchanged, _USUAL_MIX)
    apart = looks - plain._sums[labels] / np.bincount(labels)[labels, None]
    spreads, axes = np.linalg.eigh(apart.T @ apart / max(len(looks), 1))
    whitening = (axes / np.sqrt(spreads + _SHRINKAGE * spreads.mean() + 1e-6)).astype(np.float32)
    jury = replace(plain, examples=_directions(looks @ whitening), whitening=whitening)
    return replace(jury, mix=_fitted_mix(jury))


def _fitted_mix(jury: Jury) -> Floats:
    terms, given = [], []
    for image_id in np.random.default_rng(0).permutation(np.unique(jury.image_ids[jury.drawn])):
        rows = jury.drawn & (jury.image_ids == image_id)
        terms.append(jury.hear(jury.examples[rows], image_id).terms)
        given += jury.labels[rows].tolist()
        if len(given) >= _CALIBRATION_BOXES:
            break
    if not given:
        return _USUAL_MIX
    heard = np.concatenate(terms)

    def cost(factors: Floats) -> float:
        chances = softmax(heard @ (factors * _USUAL_MIX), axis=1)[np.arange(len(given)), given]
        likelihood = (1 - _WRONG_SHARE) * chances + _WRONG_SHARE / len(jury.counts)
        return float(_PULL * np.square(factors - 1).sum() / 2 - np.log(likelihood).sum())

    factors = minimize(cost, np.ones(3), bounds=[(0, 4)] * 3, tol=1e-4).x
    mix: Floats = (factors * _USUAL_MIX).astype(np.float32)
    return mix


def _directions(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...c,...c->...", vectors, vectors))
    directions: Floats = vectors / np.maximum(lengths, 1e-6)[..., None]
    return directions
