from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.core.annotations import Act, DecisionKind, LabelledBox, resolve
from capsight.core.errors import ConflictError
from capsight.services.decision_checks import Submission, refuse_clashes
from capsight.services.sessions.dependence import removable, restorable

LABELS = frozenset([1, 2])
FIRST, MOVED = LabelledBox(1, (0, 0, 100, 100)), LabelledBox(1, (15, 0, 115, 100))
RENAMED, OTHER = LabelledBox(2, FIRST.box), LabelledBox(1, (300, 0, 400, 100))
BOXES = [FIRST, MOVED, RENAMED, OTHER]
ACTS = [
    *(Act(DecisionKind.CONFIRM, after=box) for box in BOXES),
    *(Act(DecisionKind.REJECT, before=box) for box in BOXES),
    Act(DecisionKind.ADJUST, FIRST, MOVED),
    Act(DecisionKind.RELABEL, FIRST, RENAMED),
    Act(DecisionKind.PRESENT, labels=frozenset([1])),
    Act(DecisionKind.ABSENT, labels=frozenset([1])),
    Act(DecisionKind.COMPLETE, labels=LABELS),
]
imports = st.sampled_from([[], [FIRST]])
attempts = st.lists(st.tuples(st.booleans(), st.sampled_from(ACTS)), max_size=7)


def logged(imported, tried):
    """The acts that the log accepts, by id, and the ids of those that are to be undone."""
    acts = {}
    for number, (_, act) in enumerate(tried):
        with suppress(ConflictError):
            refuse_clashes(
                Submission("", 0, act), acts, resolve(imported, [], acts.values()), LABELS
            )
            acts[number] = act
    return acts, {number for number in acts if tried[number][0]}


def meaning(imported, acts):
    said = resolve(imported, [], acts)
    return set(said.boxes), said.complete, said.present, said.absent


@settings(max_examples=300)
@given(imports, attempts)
def test_putting_an_undo_back_gives_the_image_as_it_was(imported, tried):
    acts, unwanted = logged(imported, tried)
    undone = {number: acts[number] for number in sorted(removable(acts, unwanted))}
    standing = {number: act for number, act in acts.items() if number not in undone}
    again = [undone[number] for number in restorable(undone, standing, len(tried))]
    if len(again) == len(undone):
        assert meaning(imported, [*standing.values(), *again]) == meaning(imported, acts.values())
    else:
        assert max(standing) > min(undone), "only a colleague's later word may keep one out"


@settings(max_examples=300)
@given(imports, attempts)
def test_an_image_that_a_colleague_marked_complete_keeps_its_boxes(imported, tried):
    acts, unwanted = logged(imported, [*tried, (False, ACTS[-1])])
    going = removable(acts, unwanted)
    left = [act for number, act in acts.items() if number not in going]
    assert meaning(imported, left) == meaning(imported, acts.values())


def test_a_chain_returns_whole_or_not_at_all():
    chain = {1: ACTS[0], 2: Act(DecisionKind.ADJUST, FIRST, MOVED), 3: ACTS[3]}
    assert removable(chain, chain) == [3, 2, 1]
    assert removable(chain, [1, 3]) == [3]
    assert restorable(chain, {}, 9) == [1, 2, 3]
    assert restorable(chain, {10: Act(DecisionKind.REJECT, FIRST)}, 9) == [3]
