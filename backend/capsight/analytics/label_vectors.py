"""X^C of Equation 2. A model's vectors alone are noisy for labels with few boxes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from capsight.analytics.wordnet.nouns import kinds_of
from capsight.core.boxes import Floats

_SCENES = 0.7
_KINDS = 0.5


def label_vectors(
    learned: Floats, names: Sequence[str], occurrences: sparse.csr_array, images: Floats
) -> Floats:
    """The unit vectors `learned`, with the scenes that each label occurs in, and its kinds.

    `occurrences` is (images, labels), and `images` has their vectors.
    """
    scenes = occurrences.T.astype(np.float32) @ images
    kinds = [kinds_of(name) for name in names]
    counts = Counter(kind for own in kinds for kind in own)
    shared = [kind for kind, count in counts.most_common(100) if count > 1]
    is_a = np.array([[1 / (1 + own.get(kind, np.inf)) for kind in shared] for own in kinds])
    parts = [learned, _SCENES * _directions(scenes), _KINDS * _directions(is_a)]
    return np.hstack(parts, dtype=np.float32)


def _directions(vectors: Floats) -> Floats:
    """How each differs from the others, at length 1. Zeros stand for the unknown, and stay."""
    known = vectors.any(axis=1)
    directions = np.zeros_like(vectors)
    if known.any():
        own = vectors[known] / np.linalg.norm(vectors[known], axis=1, keepdims=True)
        own -= own.mean(axis=0)
        lengths = np.linalg.norm(own, axis=1, keepdims=True)
        directions[known] = np.where(lengths > 1e-3, own / lengths.clip(min=1e-3), 0)
    return directions
