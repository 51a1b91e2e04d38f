from hypothesis import given
from hypothesis import strategies as st

from capsight.core.annotations import Act, DecisionKind, LabelledBox, resolve

Kind = DecisionKind
labels = st.integers(0, 2)
label_sets = st.frozensets(labels)
boxes = st.builds(
    LabelledBox, labels, st.integers(0, 3).map(lambda n: (20 * n, 0, 20 * n + 10, 10))
)
imported = st.lists(boxes, unique=True, max_size=5)
acts = st.lists(
    st.builds(Act, st.sampled_from([Kind.ADD, Kind.CONFIRM]), after=boxes)
    | st.builds(Act, st.sampled_from([Kind.ADJUST, Kind.RELABEL]), before=boxes, after=boxes)
    | st.builds(Act, st.just(Kind.REJECT), before=boxes)
    | st.builds(Act, st.just(Kind.COMPLETE), labels=label_sets)
    | st.builds(
        Act,
        st.sampled_from([Kind.PRESENT, Kind.ABSENT]),
        labels=labels.map(lambda n: frozenset([n])),
    ),
    max_size=8,
)


@given(imported, label_sets)
def test_without_decisions_the_import_stands(some, complete):
    said = resolve(some, complete, [])
    assert (list(said.boxes), said.complete) == (some, complete)
    assert said.absent == complete - {box.label for box in some}


@given(imported, label_sets, acts)
def test_an_annotation_never_contradicts_itself(some, complete, log):
    said = resolve(some, complete, log)
    boxed = {box.label for box in said.boxes}
    assert boxed <= said.present
    assert not said.present & said.absent
    assert not (said.present - boxed) & said.complete
    assert said.complete - boxed <= said.absent


@given(imported, label_sets, acts, boxes)
def test_the_last_word_on_a_box_counts(some, complete, log, box):
    added = resolve(some, complete, [*log, Act(Kind.ADD, after=box)])
    assert box in added.boxes
    rejected = resolve(some, complete, [*log, Act(Kind.REJECT, before=box)])
    assert box in rejected.rejected
    assert added.answers(box.label, box.box)
    assert rejected.answers(box.label, box.box)


def test_confirming_an_imported_box_does_not_double_it():
    box = LabelledBox(0, (0, 0, 100, 100))
    nudged = LabelledBox(0, (1, 0, 100, 100))
    assert resolve([box], [0], [Act(Kind.CONFIRM, after=nudged)]).boxes == (nudged,)


def test_an_object_without_a_box_makes_its_label_incomplete():
    said = resolve([], [0, 1], [Act(Kind.PRESENT, labels=frozenset([0]))])
    assert (said.complete, said.present, said.absent) == ({1}, {0}, {1})
    assert not said.answers(0, (0, 0, 5, 5))
