"""Names for groups of labels: their lowest common ancestor in WordNet, or else their members."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from capsight.analytics.tree import ROOT, Tree, label_of
from capsight.analytics.wordnet.nouns import kinds_of, vagueness

_LATER_SENSE = 0.8
"""What a member counts for, if it is of a kind only in a less common sense."""
_LEAST_COVERED = 0.4


def group_names(tree: Tree, names: Mapping[int, str], sizes: Mapping[int, int]) -> dict[str, str]:
    """By key. `sizes` says which labels are common, and so are named first.

    An ancestor must tell the group from its parent, its siblings and the labels themselves.
    """
    named: dict[str, str] = {}
    labels = {name.lower() for name in names.values()}
    everywhere = _kind_counts(tuple(names.values()))
    members: dict[str, tuple[str, ...]] = {ROOT: ()}
    for key in tree.walk():
        if key == ROOT or label_of(key) is not None:
            continue
        ordered = sorted(tree.labels[key], key=lambda label: (-sizes.get(label, 0), label))
        own = members[key] = tuple(names[label] for label in ordered)
        above = members[tree.parents[key]]
        taken = {named.get(other) for other in (*tree.path(key), *tree.children[tree.parents[key]])}
        taken |= {kind for kind, count in _kind_counts(above).items() if count == len(above)}
        free = (n for n in _proposals(own, everywhere) if n not in taken and n not in labels)
        named[key] = next(free, _listed(own if len(own) <= 3 else own[:2], len(own)))
    return named


def _proposals(members: tuple[str, ...], everywhere: Mapping[str, int]) -> Iterator[str]:
    """An ancestor of all, or one of most, with what it leaves over."""
    if len(members) < 3:
        return
    for ancestor, rest in _ancestors(members):
        covered = len(members) - len(rest)
        if not rest:
            yield ancestor
        elif covered >= max(3, _LEAST_COVERED * len(members), everywhere[ancestor] / 2):
            second, others = next(iter(_ancestors(rest)), (rest[0], rest[1:]))
            listed = [ancestor, second, *others] if len(others) == 1 else [ancestor, second]
            yield _listed(listed, 2 + len(others))


@lru_cache(maxsize=4096)
def _ancestors(members: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    """The kinds that cover the most members, the lowest first, each with the members left over."""
    support: dict[str, float] = defaultdict(float)
    for name in members:
        for kind, rank in kinds_of(name).items():
            support[kind] += 1 if rank == 0 else _LATER_SENSE
    shared = [kind for kind in support if support[kind] > 2 * _LATER_SENSE]
    shared.sort(key=lambda kind: (-round(support[kind]), vagueness(kind), kind))
    return [
        (kind, tuple(name for name in members if kind not in kinds_of(name)))
        for kind in shared[:3]
        if round(support[kind]) == round(support[shared[0]])
    ]


@lru_cache(maxsize=4096)
def _kind_counts(members: tuple[str, ...]) -> Mapping[str, int]:
    return Counter(kind for name in members for kind in kinds_of(name))


def _listed(names: Sequence[str], total: int) -> str:
    *first, last = [*names, f"{total - len(names):,} more"] if total > len(names) else names
    return f"{', '.join(first)} & {last}" if first else last
