"""The two hierarchies, built top-down: a cluster is co-clustered with the other side fixed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from capsight.analytics.cluster_counts import best_counts, cuts, preferred
from capsight.analytics.coclustering import Partition, Problem, compact, polish, reassign
from capsight.analytics.tree import ROOT, Tree, leaf_key
from capsight.core.boxes import Ints

_FEW_LABELS = 5
_FEW_IMAGES = 100
_MOST_PARTS = 6
_IMAGE_LEVELS = 3
_WARD_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class ImageGroup:
    members: Ints
    parts: Sequence["ImageGroup"]


def label_tree(problem: Problem, top: Partition, label_ids: Ints, previous: Tree) -> Tree:
    """Its groups have provisional keys. They are split as in `previous` while that is as good."""
    rows = problem.merged(top.images)
    parents: dict[str, str] = {}

    def grow(parent: str, members: Ints, clusters: Ints) -> None:
        for cluster in np.unique(clusters):
            own = members[clusters == cluster]
            key = f"g{len(parents)}"
            parents[key] = parent
            parts = np.zeros(len(own), dtype=np.int64)
            if len(own) > _FEW_LABELS:
                earlier = earlier_split(
                    previous, _most_like(previous, label_ids[own]), label_ids[own]
                )
                parts = _split_labels(rows.of_labels(own), earlier)
            if parts.any():
                grow(key, own, parts)
            else:
                parents.update({leaf_key(label): key for label in label_ids[own].tolist()})

    grow(ROOT, np.arange(len(label_ids)), top.labels)
    tree = Tree(parents).pruned()
    if len(tree.children[ROOT]) == 1 and tree.groups:
        [only] = tree.children[ROOT]
        return Tree({k: ROOT if p == only else p for k, p in tree.parents.items() if k != only})
    return tree


def earlier_split(previous: Tree, key: str, label_ids: Ints) -> Ints:
    """Under which child of `key` each label was, or −1."""
    children = enumerate(previous.children[key])
    places = {label: place for place, child in children for label in previous.labels[child]}
    return np.array([places.get(label, -1) for label in label_ids.tolist()], dtype=np.int64)


def image_group(problem: Problem, labels: Ints, members: Ints, level: int = 0) -> ImageGroup:
    """The hierarchy under one cluster of images, given the labels' clusters."""
    if len(members) <= _FEW_IMAGES or level == _IMAGE_LEVELS:
        return ImageGroup(members, ())
    sample = problem.of_images(members[:: 1 + len(members) // _WARD_SAMPLE])
    grid = [Partition(labels, cut) for cut in cuts(sample.image_points(labels), _MOST_PARTS)]
    if len(grid) == 1:
        return ImageGroup(members, ())
    clusters = np.full(len(members), -1)
    clusters[:: 1 + len(members) // _WARD_SAMPLE] = best_counts(sample, grid, skip=1).images
    points = problem.of_images(members).image_points(labels)
    for _ in range(3):
        clusters = reassign(points, clusters)
    parts = [members[clusters == cluster] for cluster in np.unique(clusters)]
    return ImageGroup(members, [image_group(problem, labels, part, level + 1) for part in parts])


def _split_labels(problem: Problem, earlier: Ints) -> Ints:
    rows = np.arange(len(problem.images))
    points = problem.label_points(rows)
    starts = cuts(points, min(_MOST_PARTS, len(points) // 2))
    if len(starts) == 1:
        return starts[0]
    grid = [Partition(polish(points, start), rows) for start in starts]
    best = best_counts(problem, grid, skip=1)
    if 1 < len(np.unique(earlier[earlier >= 0])) <= len(starts):
        familiar = polish(points, np.where(earlier < 0, reassign(points, earlier), earlier))
        single = np.zeros_like(rows)
        best = preferred(problem, Partition(familiar, single), Partition(best.labels, single))
    return compact(best.labels)


def _most_like(tree: Tree, label_ids: Ints) -> str:
    wanted = set(label_ids.tolist())

    def likeness(key: str) -> float:
        return len(wanted.intersection(tree.labels[key])) / len(wanted.union(tree.labels[key]))

    return max([ROOT, *tree.groups], key=likeness)
