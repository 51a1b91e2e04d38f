import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from capsight.analytics.grafting import KeptGroup, grafted, moved
from capsight.analytics.links import linked, red_threshold
from capsight.analytics.ordering import crossings, untangled
from capsight.analytics.tree import ROOT, Tree, leaf_key, with_inherited_keys
from capsight.analytics.tree_cut import Interest, tree_cut

ANIMALS = Tree(
    {"ga": ROOT, "gb": ROOT, "gc": "ga"}
    | dict.fromkeys(["l1", "l2", "l3"], "gc")
    | dict.fromkeys(["l4", "l5"], "ga")
    | dict.fromkeys(["l6", "l7", "l8"], "gb")
)


@st.composite
def trees(draw, labels=20):
    parents = {}
    for number in range(draw(st.integers(0, 10))):
        parents[f"g{number}"] = draw(st.sampled_from([ROOT, *parents]))
    groups = st.sampled_from([ROOT, *parents])
    return Tree(parents | {leaf_key(label): draw(groups) for label in range(labels)}).pruned()


def keys(interest, room):
    return [line.key for line in tree_cut(ANIMALS, interest, room)]


def test_the_cut_opens_what_is_important_or_near_the_focus():
    assert keys(Interest({}), 2) == ["ga", "gb"]
    assert keys(Interest({7: 9}), 4) == ["ga", "gb", "l7", "s-gb"]
    assert keys(Interest({2: 9}), 6) == ["ga", "gc", "l2", "s-gc", "s-ga", "gb"]
    assert keys(Interest({2: 9}, focus="gb"), 5) == ["ga", "gb", "l6", "l7", "l8"]
    assert keys(Interest({2: 9}, collapsed={"ga"}), 99) == ["ga", "gb", "l6", "l7", "l8"]
    assert keys(Interest({}, expanded={"s-gb"}), 1) == ["ga", "gb", "l6", "l7", "l8"]


@given(trees(), st.integers(1, 35), st.data())
def test_a_cut_shows_each_label_once_and_fills_its_room(tree, room, data):
    importance = data.draw(st.dictionaries(st.integers(0, 19), st.floats(0, 50)))
    plain = tree_cut(tree, Interest(importance), room)
    assert min(room - 1, len(tree.parents)) <= len(plain) <= room

    nodes = st.sampled_from([ROOT, *tree.parents])
    selected = leaf_key(data.draw(st.integers(0, 19)))
    expanded, collapsed = (data.draw(st.sets(nodes, max_size=3)) for _ in range(2))
    wished = tree_cut(
        tree, Interest(importance, data.draw(nodes), selected, expanded, collapsed), room
    )
    assert selected in [line.key for line in wished]
    for cut in (plain, wished):
        ends = [key for line in cut if not line.open for key in line.nodes]
        assert sorted(label for key in ends for label in tree.labels[key]) == list(range(20))
        assert all(line.depth == len(tree.path(line.parent)) for line in cut)


@given(trees(), trees(labels=24), st.data())
def test_kept_groups_have_their_labels_in_any_later_tree(before, after, data):
    chosen = [key for key in before.groups if data.draw(st.booleans())]
    chosen.sort(key=lambda key: -len(before.labels[key]))
    tree = grafted(after, [KeptGroup(key, frozenset(before.labels[key]), 19) for key in chosen])
    assert sorted(tree.labels[ROOT]) == list(range(24))
    for key in chosen:
        assert {label for label in tree.labels[key] if label < 20} == set(before.labels[key])


@given(trees(), st.data())
def test_no_moves_lose_a_label(tree, data):
    move = st.tuples(
        st.sampled_from([*tree.parents]), st.sampled_from([ROOT, *tree.groups, "gone"])
    )
    moves = dict(data.draw(st.lists(move)))
    assert sorted(moved(tree, [*moves.items()]).labels[ROOT]) == list(range(20))


def test_a_group_keeps_its_key_when_it_changes_a_little():
    changed = Tree(ANIMALS.parents | {"l4": "gb", "l9": "gc"}).rekeyed({"ga": "gb", "gb": "ga"})
    tree = with_inherited_keys(changed, ANIMALS)
    assert {key: set(tree.labels[key]) for key in tree.groups} == {
        "ga": {1, 2, 3, 5, 9},
        "gb": {4, 6, 7, 8},
        "gc": {1, 2, 3, 9},
    }


@given(st.integers(0, 999))
def test_crossings_are_counted_pair_by_pair(seed):
    weights = np.random.default_rng(seed).integers(3, size=(4, 3))
    cells = itertools.product(np.ndindex(4, 3), repeat=2)
    expected = sum(weights[a] * weights[b] for a, b in cells if a[0] < b[0] and a[1] > b[1])
    assert crossings(weights) == expected


def test_links_that_need_not_cross_do_not():
    rows = {1: 2, 2: 0, 3: 2, 4: 3, 5: 0, 6: 1, 7: 4, 8: 1}
    links = {label: np.eye(5)[row] for label, row in rows.items()}
    tree, order = untangled(ANIMALS, links, np.arange(5))
    assert tree.parents == ANIMALS.parents
    assert crossings(np.array([links[label][order] for label in tree.labels[ROOT]])) == 0


def test_links_are_where_matches_or_mismatches_gather():
    matches = np.array([[50, 2, 1], [31, 33, 30], [40, 0, 0], [0, 0, 0]])
    mismatched = np.array([[1, 1, 1], [0, 0, 0], [2, 0, 25], [0, 0, 0]])
    links = linked(matches, mismatched, np.array([100, 100, 100]))
    assert np.argwhere(links).tolist() == [[0, 0], [1, 1], [2, 0], [2, 2]]


@given(st.lists(st.integers(0, 19), min_size=4, max_size=60))
def test_at_most_a_quarter_of_the_links_are_red_at_first(mismatched):
    rates = np.array(mismatched) / 20
    threshold = red_threshold(np.array(mismatched), np.full(len(rates), 20))
    assert threshold > 0
    assert np.mean(rates >= threshold) <= 0.25
