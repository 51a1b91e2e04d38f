"""Names for groups of labels, from their lowest common ancestor, and for clusters of images."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from capsight.analytics.tree import ROOT, Tree, label_of
from capsight.analytics.wordnet.nouns import kinds_of

Term = TypeVar("Term", bound=Hashable)

_SENSE_STEPS = 2
"""A less common sense counts as this many steps further from the ancestor."""
_LEAST_COVERED = 1 / 3
_TERMS = 3


def group_names(tree: Tree, names: Mapping[int, str], sizes: Mapping[int, int]) -> dict[str, str]:
    """By key. `sizes` says which labels are common, and so are named first.

    A group's name is not that of an ancestor, a sibling or a label.
    """
    named = {ROOT: ""}
    labels = {name.casefold() for name in names.values()}
    for key in tree.walk():
        if key == ROOT or label_of(key) is not None:
            continue
        near = (*tree.path(key), *tree.children[tree.parents[key]])
        taken = frozenset(named[other] for other in near if other in named)
        members = sorted(tree.labels[key], key=lambda label: (-sizes.get(label, 0), label))
        spelled = tuple(names[label] for label in members)
        named[key] = next(
            (name for name in _proposals(spelled) if name not in taken and name not in labels),
            _listed(spelled[:2], len(spelled) - 2) or "empty group",
        )
    return named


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


@lru_cache(maxsize=4096)
def _proposals(members: tuple[str, ...]) -> list[str]:
    """The best first: the ancestor of all, or the ancestors of most, with what they leave over."""
    if len(members) < 3:
        return []
    ancestor, rest = _ancestor(members)
    if not ancestor or len(members) - len(rest) < _LEAST_COVERED * len(members):
        return []
    if not rest:
        return [ancestor, f"{ancestor}: {_listed(members[:2], len(members) - 2)}"]
    second, others = _ancestor(rest)
    if second:
        return [_listed([ancestor, second], len(others))]
    return [_listed([ancestor, rest[0]], len(rest) - 1)]


def _ancestor(members: Sequence[str]) -> tuple[str, list[str]]:
    """The lowest kind among those that cover the most members, and the members left over."""
    kinds = [_kinds(name) for name in members]
    support: dict[str, float] = defaultdict(float)
    distance: Counter[str] = Counter()
    for own in kinds:
        for kind, (rank, steps) in own.items():
            support[kind] += 1 if rank == 0 else 0.75
            distance[kind] += steps + _SENSE_STEPS * rank
    best = min(support, key=lambda kind: (-support[kind], distance[kind], kind), default="")
    if support[best] <= 1.5:
        return "", list(members)
    return best, [name for name, own in zip(members, kinds, strict=True) if best not in own]


@lru_cache(maxsize=4096)
def _kinds(name: str) -> dict[str, tuple[int, int]]:
    return kinds_of(name.lower().replace("_", " ").replace("-", " "))


def _listed(names: Sequence[str], more: int) -> str:
    return f"{', '.join(names)} & {more} more" if more > 0 else " & ".join(names)
