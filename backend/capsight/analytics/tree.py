"""The label tree. Nodes are known by keys, which a group keeps from one round to the next."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from capsight.core.boxes import Floats

ROOT = "root"
_LEAST_OVERLAP = 0.3


def leaf_key(label_id: int) -> str:
    return f"l{label_id}"


def label_of(key: str) -> int | None:
    """None for a group."""
    return int(key[1:]) if key.startswith("l") else None


@dataclass(frozen=True, eq=False)
class Tree:
    parents: Mapping[str, str]
    """Of every node but the root. Siblings are in the order that they have here."""

    def __contains__(self, key: object) -> bool:
        return key == ROOT or key in self.parents

    @cached_property
    def children(self) -> Mapping[str, list[str]]:
        children: dict[str, list[str]] = {key: [] for key in (ROOT, *self.parents)}
        for key, parent in self.parents.items():
            children[parent].append(key)
        return children

    @cached_property
    def labels(self) -> Mapping[str, list[int]]:
        """The label ids at or under each node, from top to bottom."""
        labels: dict[str, list[int]] = {}
        for key in reversed([*self.walk()]):
            below = [label for child in self.children[key] for label in labels[child]]
            labels[key] = below if (own := label_of(key)) is None else [own]
        return labels

    @property
    def groups(self) -> list[str]:
        return [key for key in self.parents if label_of(key) is None]

    def walk(self) -> Iterator[str]:
        """Every node, from the root, in the order of an indented list."""
        waiting = [ROOT]
        while waiting:
            yield (key := waiting.pop())
            waiting += reversed(self.children[key])

    def path(self, key: str) -> list[str]:
        """The node and its ancestors, without the root."""
        path = []
        while key != ROOT:
            path.append(key)
            key = self.parents[key]
        return path

    def rekeyed(self, keys: Mapping[str, str]) -> "Tree":
        return Tree({keys.get(k, k): keys.get(p, p) for k, p in self.parents.items()})

    def pruned(self, kept: Collection[str] = ()) -> "Tree":
        """Without the groups that have fewer than two children, but for those `kept`."""
        parents = dict(self.parents)
        children: dict[str, list[str]] = defaultdict(list)
        for key in [*self.walk()][:0:-1]:
            if label_of(key) is None and key not in kept and len(children[key]) < 2:
                parent = parents.pop(key)
                parents |= dict.fromkeys(children[key], parent)
                children[parent] += children[key]
            else:
                children[parents[key]].append(key)
        return Tree(parents)


def with_inherited_keys(tree: Tree, previous: Tree) -> Tree:
    """Each group takes the key of the earlier group that it most resembles.

    Siblings keep their earlier order, and new ones come last.
    """
    known = sorted(set(tree.labels[ROOT]) & set(previous.labels[ROOT]))

    def members(one: Tree) -> Floats:
        flags = [np.isin(known, one.labels[key]) for key in one.groups]
        return np.array(flags, dtype=np.float32).reshape(len(flags), len(known))

    now, before = members(tree), members(previous)
    likeness = jaccard(now @ before.T, now.sum(axis=1), before.sum(axis=1))
    contents = [tree.labels[key] for key in tree.groups]
    keys = inherited_keys("g", contents, previous.groups, likeness)
    parents = tree.rekeyed(dict(zip(tree.groups, keys, strict=True))).parents
    return Tree({key: parents[key] for key in (*previous.parents, *parents) if key in parents})


def jaccard(shared: Floats, sizes: Floats, other_sizes: Floats) -> Floats:
    return (shared / np.maximum(sizes[:, None] + other_sizes - shared, 1)).astype(np.float32)


def inherited_keys(
    prefix: str, contents: Sequence[Sequence[int]], earlier: Sequence[str], likeness: Floats
) -> list[str]:
    """A key for each cluster: its heir's by `likeness` (clusters, earlier), or else a new one."""
    enough = likeness * (likeness >= _LEAST_OVERLAP)
    heirs = zip(*linear_sum_assignment(enough, maximize=True), strict=True)
    keys = {now: earlier[before] for now, before in heirs if enough[now, before]}
    return [
        keys.get(number) or new_key(prefix, ids, earlier) for number, ids in enumerate(contents)
    ]


def new_key(prefix: str, contents: Sequence[int], taken: Collection[str]) -> str:
    keys = (hashlib.sha256(f"{n}{sorted(contents)}".encode()).hexdigest()[:8] for n in count())
    return next(prefix + key for key in keys if prefix + key not in taken)
