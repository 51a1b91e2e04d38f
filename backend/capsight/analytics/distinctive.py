"""The terms that set a cluster of images apart from the others."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TypeVar

Term = TypeVar("Term", bound=Hashable)

_TERMS = 3


def distinctive_terms(
    clusters: Sequence[Sequence[Collection[Term]]],
    sizes: Sequence[int],
    merit: Callable[[Term], float],
    spelling: Callable[[Term], str],
) -> list[list[Term]]:
    """For each cluster, given the terms of a sample of its images, those that set it apart.

    A term scores p · log(p / q), its share of the cluster's images against that of all images.
    The images that have it then count for less, so that the next term tells something new.
    """
    counts = [Counter(term for image in images for term in image) for images in clusters]
    overall: dict[Term, float] = defaultdict(float)
    for counted, images, size in zip(counts, clusters, sizes, strict=True):
        for term, count in counted.items():
            overall[term] += count / len(images) * size / sum(sizes)
    chosen = []
    for counted, images in zip(counts, clusters, strict=True):
        # The constant lets frequent terms name a cluster that nothing sets apart.
        worth = {
            term: merit(term) * max(math.log(count / len(images) / overall[term]), 0.01)
            for term, count in counted.items()
        }
        best = sorted(worth, key=lambda term: (-worth[term] * counted[term], str(term)))[:30]
        chosen.append(_covering(images, {term: worth[term] for term in best}, spelling))
    return chosen


def _covering(
    images: Sequence[Collection[Term]], worth: dict[Term, float], spelling: Callable[[Term], str]
) -> list[Term]:
    weights = [1.0] * len(images)
    terms: list[Term] = []
    least = 0.0
    while worth and len(terms) < _TERMS:
        scores = {
            term: value * sum(w for w, image in zip(weights, images, strict=True) if term in image)
            for term, value in worth.items()
        }
        term = max(scores, key=scores.__getitem__)
        if scores[term] <= least:
            break
        least = least or scores[term] / 20
        terms.append(term)
        weights = [w / 3 if term in image else w for w, image in zip(weights, images, strict=True)]
        said = set(spelling(term).split())
        del worth[term]
        worth = {other: v for other, v in worth.items() if said.isdisjoint(spelling(other).split())}
    return terms
