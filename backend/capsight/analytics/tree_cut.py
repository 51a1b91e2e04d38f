"""The tree cut: the nodes that fit, by their degree of interest (Equation 4).

    DOI(x | y) = API(x) − Distance(x, y)

y is the focus. API, the importance, is the greatest of a node's labels, scaled to at most 3 steps.
"""

import heapq
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from capsight.analytics.tree import ROOT, Tree

_MOST_IMPORTANCE = 3.0


@dataclass(frozen=True)
class Line:
    key: str
    parent: str
    depth: int
    nodes: list[str]
    """Itself, or the siblings that it stacks."""
    open: bool = False


@dataclass(frozen=True)
class Interest:
    importance: Mapping[int, float]
    """By label id."""
    focus: str = ROOT
    selected: str = ROOT
    expanded: Collection[str] = ()
    """Groups, or their stacks, of which every child is to be shown."""
    collapsed: Collection[str] = ()


def stack_key(parent: str) -> str:
    return f"s-{parent}"


def tree_cut(tree: Tree, interest: Interest, room: int) -> list[Line]:
    """Every label is under exactly one line that is not open.

    What people selected or expanded is shown even past `room`. Then come the focus's children,
    the top level, and the rest by degree of interest.
    """
    hidden = {key: len(children) for key, children in tree.children.items()}
    shown = {ROOT}
    used = min(hidden[ROOT], 1)

    def price(key: str) -> int:
        parent = tree.parents[key]
        stacked = parent == ROOT or hidden[parent] < len(tree.children[parent])
        return 1 + (hidden[parent] > 1) - stacked

    def show(key: str) -> None:
        nonlocal used
        if key not in shown:
            used += price(key)
            shown.add(key)
            hidden[tree.parents[key]] -= 1

    for key in _demanded(tree, interest):
        show(key)
    ranks = _ranks(tree, interest)

    def offered(key: str) -> list[tuple[tuple[int, float], str]]:
        closed = any(node in interest.collapsed for node in tree.path(key))
        return [] if closed else [(ranks[child], child) for child in tree.children[key]]

    waiting = sorted(offer for key in shown for offer in offered(key) if offer[1] not in shown)
    while waiting:
        _, key = heapq.heappop(waiting)
        if used + price(key) <= room:
            show(key)
            for offer in offered(key):
                heapq.heappush(waiting, offer)
    return _lines(tree, shown)


def _demanded(tree: Tree, interest: Interest) -> Iterator[str]:
    """Parents before their children."""
    yield from reversed(tree.path(interest.selected))
    for key in reversed(tree.path(interest.focus)):
        yield key
        if key in interest.collapsed:
            break
    for key in tree.walk():
        if key in interest.expanded or stack_key(key) in interest.expanded:
            path = tree.path(key)
            if not any(node in interest.collapsed for node in path):
                yield from (*reversed(path), *tree.children[key])


def _ranks(tree: Tree, interest: Interest) -> dict[str, tuple[int, float]]:
    """The lowest is shown first."""
    scale = _MOST_IMPORTANCE / (max(interest.importance.values(), default=0) or 1)
    towards = tree.path(interest.focus)
    distances = {ROOT: len(towards)} | {key: steps for steps, key in enumerate(towards)}
    ranks = {}
    for key in [*tree.walk()][1:]:
        parent = tree.parents[key]
        distances.setdefault(key, distances[parent] + 1)
        importance = max((interest.importance.get(i, 0) for i in tree.labels[key]), default=0)
        tier = 0 if parent == interest.focus else 1 if parent == ROOT else 2
        ranks[key] = (tier, distances[key] - scale * importance)
    return ranks


def _lines(tree: Tree, shown: Collection[str]) -> list[Line]:
    def under(parent: str, depth: int) -> list[Line]:
        children = tree.children[parent]
        rest = [key for key in children if key not in shown]
        stacked = rest if len(rest) > 1 else []
        lines = [
            Line(key, parent, depth, [key], any(child in shown for child in tree.children[key]))
            for key in children
            if key in shown or not stacked
        ]
        return lines + [Line(stack_key(parent), parent, depth, stacked)] * bool(stacked)

    lines, waiting = [], under(ROOT, 0)[::-1]
    while waiting:
        lines.append(line := waiting.pop())
        if line.open:
            waiting += under(line.key, line.depth + 1)[::-1]
    return lines
