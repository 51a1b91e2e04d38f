"""Carrying people's groups and moves over to a round's tree, however that has changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from capsight.analytics.tree import ROOT, Tree, label_of, leaf_key, new_key


@dataclass(frozen=True)
class KeptGroup:
    """A group that somebody named, moved or moved something into."""

    key: str
    labels: frozenset[int]
    """Those that the clustering had put in it."""
    newest_label: int
    """The highest label id that had been clustered. Later labels are free to join."""


def grafted(tree: Tree, groups: Iterable[KeptGroup]) -> Tree:
    """The tree with each of `groups` in it, under its key and with the labels that it had.

    A group comes after the groups that hold it.
    """
    kept: set[str] = set()
    for group in groups:
        tree = _with_group(tree, group, kept)
        kept.add(group.key)
        tree = tree.pruned(kept)
    return tree


def with_labels(tree: Tree, label_ids: Sequence[int]) -> Tree:
    """With exactly these labels. Those that it lacks come last, at the top level."""
    leaves = dict.fromkeys(map(leaf_key, label_ids), ROOT)
    parents = {k: p for k, p in tree.parents.items() if k in leaves or label_of(k) is None}
    return Tree(parents | {key: ROOT for key in leaves if key not in parents})


def moved(tree: Tree, moves: Sequence[tuple[str, str]]) -> Tree:
    """With each node under its new parent, unless that has gone or would lie under it."""
    moves = [(key, parent) for key, parent in moves if key in tree and parent in tree]
    parents = dict(tree.parents) | {key: ROOT for key, _ in moves}
    for key, parent in moves:
        if key not in Tree(parents).path(parent):
            parents[key] = parent
    return Tree(parents)


def _with_group(tree: Tree, group: KeptGroup, kept: set[str]) -> Tree:
    def judged(key: str) -> set[int]:
        return {label for label in tree.labels[key] if label <= group.newest_label}

    members = group.labels.intersection(tree.labels[ROOT])
    if group.key in tree:
        if judged(group.key) == members:
            return tree
        tree = tree.rekeyed({group.key: new_key("g", tree.labels[group.key], tree.parents)})
    fitting = {k for k in tree.parents if k not in kept and judged(k) and judged(k) <= members}
    pieces = [key for key in tree.parents if key in fitting and tree.parents[key] not in fitting]
    if len(pieces) == 1 and label_of(pieces[0]) is None:
        return tree.rekeyed({pieces[0]: group.key})
    largest = max(pieces, key=lambda key: len(tree.labels[key]), default=None)
    parents = {}
    for key, parent in tree.parents.items():
        if key == largest:
            parents[group.key] = parent
        parents[key] = group.key if key in pieces else parent
    parents.setdefault(group.key, ROOT)
    return Tree(parents)
