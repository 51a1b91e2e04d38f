"""Choosing the images to box first: a greedy cover of labels and scenes.

Each step takes the image with the largest gain

    Σ_l p_il · D^(n_l)  +  S · t_i / (1 + m_s(i))

where p_il is the chance that image i shows label l, and n_l the sum of those chances over the
images taken so far; s(i) is the image's scene, t_i how typical of it the image is, and m_s how
often that scene was taken. A label's worth falls by the factor D with each image, so rare labels
are served as well as common ones, and the scenes decide once all are covered.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans, vq
from scipy.sparse import csr_array

from capsight.core.boxes import Floats, Ints

DECAY = 0.75
SCENE_WORTH = 0.1
SCENES = 64
SAMPLE = 4000
"""The images that scenes are fitted to, and that are candidates whatever their captions say."""
PER_LABEL = 100


@dataclass(frozen=True, eq=False)
class Scenes:
    of_image: Ints  # (N,)
    typicality: Floats  # (N,), from 0.5 for an outlier to 1 at the scene's centre


def find_scenes(vectors: Floats) -> Scenes:
    """By k-means on (N, width) vectors, with N of 1 or more."""
    centres = np.unique(vectors[_sample(len(vectors))], axis=0)
    if len(centres) > SCENES:
        centres, _ = kmeans(centres, centres[_sample(len(centres))[:SCENES]], thresh=1e-3)
    scenes, distances = vq(vectors, centres)
    return Scenes(scenes.astype(np.int64), 1 - distances / (2 * distances.max() + 1e-9))


def candidates(chances: csr_array) -> Ints:
    """The rows of (N, labels) worth weighing: each label's likeliest, and a sample of the rest."""
    columns = chances.tocsc()
    rows = [_sample(chances.shape[0])]
    for start, end in zip(columns.indptr, columns.indptr[1:], strict=False):
        likeliest = np.argsort(-columns.data[start:end], kind="stable")[:PER_LABEL]
        rows.append(columns.indices[start:end][likeliest])
    return np.unique(np.concatenate(rows))


class Cover:
    """Iterating offers each of `rows` once, best first. Only what is taken counts as covered."""

    def __init__(self, chances: csr_array, scenes: Scenes, rows: Ints) -> None:
        self._rows, self._chances = rows, chances[rows]
        self._scenes, self._typicality = scenes.of_image[rows], scenes.typicality[rows]
        self._worth = np.ones(chances.shape[1])
        self._visits = np.zeros(SCENES)
        self._gains = self._weighed(np.zeros(len(rows)))

    def __iter__(self) -> Iterator[int]:
        for _ in self._rows:
            best = self._gains.argmax()
            self._gains[best] = -np.inf
            yield int(self._rows[best])

    def take(self, row: int) -> None:
        place = self._rows.searchsorted(row)
        own = slice(*self._chances.indptr[place : place + 2])
        self._worth[self._chances.indices[own]] *= DECAY ** self._chances.data[own]
        self._visits[self._scenes[place]] += 1
        self._gains = self._weighed(np.minimum(self._gains, 0))

    def _weighed(self, barred: np.ndarray) -> np.ndarray:
        novelty = self._typicality / (1 + self._visits[self._scenes])
        gains: np.ndarray = barred + self._chances @ self._worth + SCENE_WORTH * novelty
        return gains


def _sample(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)[:SAMPLE]
