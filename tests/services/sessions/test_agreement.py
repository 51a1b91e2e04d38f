from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from capsight.core.annotations import Act, DecisionKind, LabelledBox, resolve
from capsight.core.boxes import iou
from capsight.services.sessions.agreement import MATCHED, compare


def box(x, label=1):
    return LabelledBox(label, (x, 0, x + 100, 100))


def add(x, label=1):
    return Act(DecisionKind.ADD, after=box(x, label))


def say(kind, *labels):
    return Act(DecisionKind(kind), labels=frozenset(labels))


def both_ways(first, second, imported=()):
    start, ours, theirs = (resolve(imported, [], acts) for acts in ([], first, second))
    return compare(start, ours, theirs), compare(start, theirs, ours)


def score(first, second, imported=()):
    found = both_ways(first, second, imported)
    return sum(one.upheld for one in found), sum(one.claims for one in found)


drawn = st.lists(
    st.tuples(st.sampled_from(range(0, 72, 12)), st.integers(1, 2)), max_size=4, unique=True
)


@given(drawn, drawn)
def test_as_many_boxes_match_as_in_the_best_of_all_pairings(first, second):
    few, many = sorted(([box(*one) for one in each] for each in (first, second)), key=len)
    best = max(
        sum(
            a.label == b.label and iou(a.box, b.box).item() >= MATCHED
            for a, b in zip(few, order, strict=False)
        )
        for order in permutations(many)
    )
    found = score([add(*one) for one in first], [add(*one) for one in second])
    assert found == (2 * best, len(first) + len(second))


def test_boxes_that_both_left_alone_do_not_count():
    assert score([add(500)], [], imported=[box(0), box(200)]) == (0, 1)
    assert score([], [], imported=[box(0)]) == (0, 0)


def test_a_box_that_one_took_away_is_contested():
    relabel = Act(DecisionKind.RELABEL, box(0), box(0, label=2))
    ours, theirs = both_ways([relabel], [add(0, label=2)], imported=[box(0)])
    assert ours.contested == (Act(DecisionKind.REJECT, before=box(0)),)
    assert theirs.contested == ()
    assert score([Act(DecisionKind.REJECT, box(0))], [], imported=[box(0)]) == (0, 1)


def test_a_slight_adjustment_agrees_with_none():
    assert score([Act(DecisionKind.ADJUST, box(0), box(12))], [], imported=[box(0)]) == (1, 1)


def test_a_rejection_agrees_with_whatever_rules_the_detection_out():
    reject = Act(DecisionKind.REJECT, box(0))
    assert score([reject, say("complete", 1, 2)], [say("complete", 1, 2)]) == (3, 3)
    assert score([reject], [add(0)]) == (0, 2)
    assert score([reject], []) == (0, 1)


def test_statements_are_compared():
    assert score([say("absent", 1)], [say("absent", 1)]) == (2, 2)
    assert score([say("absent", 1)], [say("present", 1)]) == (0, 2)
    assert score([say("complete", 1, 2)], []) == (0, 1)
    assert score([say("complete", 1, 2)], [say("complete", 1, 2, 3)]) == (2, 2)
