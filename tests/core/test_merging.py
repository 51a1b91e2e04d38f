from hypothesis import given
from hypothesis import strategies as st

from capsight.core.annotations import Act, DecisionKind, LabelledBox, resolve
from capsight.core.detections import Detections
from capsight.core.merging import resolve_across
from capsight.core.succession import GONE, Merge, Succession

DOG, PUPPY, CAT, PET = 1, 2, 3, 4
HERE, NEARLY, THERE = (0, 0, 100, 100), (5, 5, 105, 100), (200, 0, 300, 100)


def merged(boxes=(), complete=(), before=(), after=(), synonyms=False):
    succession = Succession((Merge(PUPPY, DOG, synonyms, len(before)),))
    imported = [LabelledBox(*box) for box in boxes]
    return resolve_across(imported, complete, dict(enumerate([*before, *after], 1)), succession)


def say(kind, *labels):
    return Act(DecisionKind(kind), labels=frozenset(labels))


def reject(label, box):
    return Act(DecisionKind.REJECT, LabelledBox(label, box))


def test_a_merged_label_is_complete_only_where_both_were_unless_they_are_synonyms():
    assert merged(complete=[DOG, PUPPY]).complete == {DOG}
    for one in (DOG, PUPPY):
        assert merged(complete=[one, CAT]).complete == merged(complete=[one, CAT]).absent == {CAT}
        assert merged(complete=[one], synonyms=True).complete == {DOG}
    assert merged(complete=[DOG], before=[say("absent", PUPPY)]).complete == {DOG}
    assert not merged(complete=[DOG], before=[say("present", PUPPY)], synonyms=True).complete


def test_what_is_said_after_the_merge_is_about_both():
    assert not merged(before=[say("complete", DOG)]).complete
    assert merged(after=[say("complete", DOG)]).complete == {DOG}
    assert not merged(before=[say("absent", DOG)]).absent
    assert merged(after=[say("absent", DOG)]).absent == {DOG}
    assert not merged([(PUPPY, HERE), (DOG, NEARLY)], after=[reject(DOG, NEARLY)]).boxes


def test_an_object_that_was_boxed_under_both_labels_counts_once():
    said = merged([(PUPPY, HERE), (DOG, NEARLY), (PUPPY, THERE)])
    assert said.boxes == (LabelledBox(DOG, NEARLY), LabelledBox(DOG, THERE))
    assert len(merged([(PUPPY, HERE), (PUPPY, NEARLY), (DOG, HERE)]).boxes) == 2


def test_that_something_is_no_puppy_does_not_teach_that_it_is_no_dog():
    assert not merged(before=[reject(PUPPY, HERE)]).rejected
    assert merged(before=[reject(PUPPY, HERE)], synonyms=True).rejected == (LabelledBox(DOG, HERE),)
    assert merged(complete=[DOG], before=[reject(PUPPY, HERE)]).rejected
    doubled = merged([(PUPPY, HERE), (DOG, HERE)], before=[reject(PUPPY, HERE)], synonyms=True)
    assert (doubled.boxes, doubled.rejected) == ((LabelledBox(DOG, HERE),), ())
    relabel = Act(DecisionKind.RELABEL, LabelledBox(PUPPY, HERE), LabelledBox(DOG, HERE))
    assert not merged(before=[relabel]).replaced


labels = st.sampled_from([DOG, PUPPY, CAT, PET])
boxes = st.builds(LabelledBox, labels, st.sampled_from([HERE, NEARLY, THERE]))
acts = st.one_of(
    st.builds(Act, st.just(DecisionKind.ADD), st.none(), boxes),
    st.builds(Act, st.just(DecisionKind.REJECT), boxes),
    st.builds(Act, st.just(DecisionKind.RELABEL), boxes, boxes),
    st.builds(say, st.sampled_from(["complete", "present", "absent"]), labels),
)


@given(st.lists(boxes), st.sets(labels), st.lists(acts), st.booleans())
def test_a_merge_loses_no_object_and_leaves_other_labels_alone(imported, complete, log, synonyms):
    plain = resolve(imported, complete, log)
    succession = Succession(
        (Merge(PUPPY, DOG, synonyms, len(log)), Merge(DOG, PET, synonyms, len(log)))
    )
    said = resolve_across(imported, complete, dict(enumerate(log, 1)), succession)
    assert said.present == succession.todays(plain.present)
    assert all(said.answers(succession.today(box.label), box.box) for box in plain.boxes)
    assert len(said.boxes) <= len(plain.boxes)
    assert said.complete | said.absent <= {CAT, PET}
    assert not said.present & said.absent
    for part in ("boxes", "rejected", "replaced"):
        cats = [[box for box in getattr(a, part) if box.label == CAT] for a in (plain, said)]
        assert cats[0] == cats[1]
    if PET in said.complete and not synonyms:
        assert {DOG, PUPPY, PET} <= plain.complete | plain.absent


def test_ids_follow_chains_of_merges():
    succession = Succession((Merge(PUPPY, DOG), Merge(DOG, PET), Merge(CAT, None)))
    assert succession.ids([PUPPY, CAT, PET, DOG, 9]).tolist() == [PET, GONE, PET, PET, 9]
    assert succession.ids([]).tolist() == []
    assert sorted(succession.members(PET)) == [DOG, PUPPY, PET]
    found = Detections.of([HERE, NEARLY, THERE, THERE], [1, 0, 2, 0], [0.9, 0.8, 0.7, 0.6])
    today = succession.detections(found, [DOG, PUPPY, CAT], [9, PET])
    assert today.boxes.tolist() == [[*HERE], [*THERE]]
    assert today.labels.tolist() == [1, 1]
