"""What people said about an image, read across merges of labels.

A merge takes effect at its place in the log of decisions. What was said before is resolved under
the labels of its time, and then joined; what is said afterwards is about the merged label.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from capsight.core.annotations import (
    SAME_BOX,
    SAME_OBJECT,
    Act,
    Annotation,
    DecisionKind,
    LabelledBox,
    resolve,
)
from capsight.core.boxes import iou
from capsight.core.succession import Merge, Succession

TWIN = 0.7
"""From this IoU on, a box of each of two merged labels is one object that was boxed twice."""


def resolve_across(
    imported: Iterable[LabelledBox],
    complete: Iterable[int],
    acts: Mapping[int, Act],
    succession: Succession,
) -> Annotation:
    """`resolve`, in today's labels. `acts` are by the ids of their decisions, oldest first."""
    merges = [merge for merge in succession.merges if merge.into is not None]
    periods: list[list[Act]] = [[] for _ in range(len(merges) + 1)]
    for number, act in acts.items():
        past = tuple(merge for merge in merges if merge.last_decision_id < number)
        periods[len(past)].append(Succession(past).act(act) if past else act)
    said = resolve(imported, complete, periods[0])
    for merge, later in zip(merges, periods[1:], strict=True):
        said = _continued(joined(said, merge), later)
    removed = {merge.label for merge in succession.merges if merge.into is None}
    return _without(said, removed) if removed else said


def joined(said: Annotation, merge: Merge) -> Annotation:
    """An object of either label is one of the merged label. That something is *not* one, or that
    none lacks a box, must be known of both, unless they are synonyms.
    """
    into = merge.into
    assert into is not None
    pair = {merge.label, into}
    enough = any if merge.synonyms else all

    def moved(boxes: Iterable[LabelledBox]) -> list[LabelledBox]:
        return [replace(box, label=into) if box.label == merge.label else box for box in boxes]

    boxes = moved(_without_twins(said.boxes, merge))

    def refutes(box: LabelledBox) -> bool:
        agreed = enough(said.answers(label, box.box) for label in pair)
        return agreed and not _meets(replace(box, label=into), boxes, SAME_OBJECT)

    present = bool(pair & said.present)
    unboxed = present and all(box.label != into for box in boxes)
    settled = enough(label in said.complete or label in said.absent for label in pair)
    complete = settled and bool(pair & said.complete) and not unboxed
    absent = enough(label in said.absent for label in pair) and not present
    return Annotation(
        tuple(boxes),
        tuple(moved(box for box in said.rejected if box.label not in pair or refutes(box))),
        tuple(b for b in moved(said.replaced) if b.label != into or not _meets(b, boxes, SAME_BOX)),
        said.complete - pair | ({into} if complete else set()),
        said.present - pair | ({into} if present else set()),
        said.absent - pair | ({into} if absent else set()),
    )


def _without_twins(boxes: Sequence[LabelledBox], merge: Merge) -> list[LabelledBox]:
    """Each box of the label that stays stands for at most one of the label that goes."""
    free = [box for box in boxes if box.label == merge.into]
    kept = []
    for box in boxes:
        if box.label == merge.label and (alike := [b for b in free if b.crowd == box.crowd]):
            overlaps = iou(box.box, [other.box for other in alike])[0]
            if overlaps.max() >= TWIN:
                free.remove(alike[int(overlaps.argmax())])
                continue
        kept.append(box)
    return kept


def _continued(said: Annotation, acts: Sequence[Act]) -> Annotation:
    if not acts:
        return said
    statements = [
        Act(DecisionKind.PRESENT, labels=said.present - {box.label for box in said.boxes}),
        Act(DecisionKind.ABSENT, labels=said.absent - said.complete),
    ]
    later = resolve(said.boxes, said.complete, [*statements, *acts])
    drawn = [act.after for act in acts if act.after]
    rejected = (box for box in said.rejected if not _meets(box, drawn, SAME_BOX))
    return replace(
        later, rejected=(*rejected, *later.rejected), replaced=said.replaced + later.replaced
    )


def _without(said: Annotation, labels: set[int]) -> Annotation:
    boxes, rejected, replaced = (
        tuple(box for box in listed if box.label not in labels)
        for listed in (said.boxes, said.rejected, said.replaced)
    )
    complete, present, absent = (one - labels for one in (said.complete, said.present, said.absent))
    return Annotation(boxes, rejected, replaced, complete, present, absent)


def _meets(box: LabelledBox, others: Iterable[LabelledBox], least: float) -> bool:
    alike = [other.box for other in others if other.label == box.label]
    return bool(alike) and bool(iou(box.box, alike).max() >= least)
