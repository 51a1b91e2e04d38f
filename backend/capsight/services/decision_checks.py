"""What a decision must pass. Nothing here reads the store, so any log of acts can be checked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from capsight.core.annotations import (
    SAME_BOX,
    SAME_OBJECT,
    Act,
    Annotation,
    DecisionKind,
    LabelledBox,
)
from capsight.core.boxes import iou
from capsight.core.errors import ConflictError, InputError
from capsight.core.succession import Succession
from capsight.db.tables import Image

SLACK = 0.5
"""In pixels: how far rounding may have moved a corner."""

FIELDS = {
    DecisionKind.CONFIRM: ["after"],
    DecisionKind.ADD: ["after"],
    DecisionKind.RELABEL: ["before", "after"],
    DecisionKind.ADJUST: ["before", "after"],
    DecisionKind.REJECT: ["before"],
    DecisionKind.COMPLETE: ["label_ids"],
    DecisionKind.PRESENT: ["label_ids"],
    DecisionKind.ABSENT: ["label_ids"],
    DecisionKind.UNDO: ["undoes"],
}


@dataclass(frozen=True)
class Submission:
    key: str
    image_id: int
    act: Act
    undoes: int | None = None
    revision: int | None = None
    """The id of the image's last decision that the person could see."""
    seen: frozenset[int] = frozenset()
    """Later ones that they knew of as well: their own, which were still on their way."""


def validated(
    submission: Submission, image: Image, labels: frozenset[int], succession: Succession
) -> Act:
    """The act as it is to be stored: well formed, inside the image, and of known labels."""
    act = submission.act
    if act.kind is DecisionKind.COMPLETE and not act.labels:
        if not labels:
            raise InputError("The project has no labels yet. Name some, or import a box file.")
        act = replace(act, labels=labels)
    given = {
        "before": act.before,
        "after": act.after,
        "label_ids": act.labels or None,
        "undoes": submission.undoes,
    }
    if [name for name, value in given.items() if value is not None] != FIELDS[act.kind]:
        wanted = " and ".join(FIELDS[act.kind])
        raise InputError(f'A decision of the kind "{act.kind}" takes {wanted}, and nothing else.')
    if act.kind in (DecisionKind.PRESENT, DecisionKind.ABSENT) and len(act.labels) != 1:
        raise InputError(f'A decision of the kind "{act.kind}" takes exactly one label.')
    boxes = [box for box in (act.before, act.after) if box is not None]
    if unknown := (act.labels | {box.label for box in boxes}) - labels - set(succession.heirs):
        raise InputError(f"The project has no label with the id {min(unknown)}.")
    for x0, y0, x1, y1 in (box.box for box in boxes):
        if not (-math.inf < x0 <= x1 < math.inf and -math.inf < y0 <= y1 < math.inf):
            raise InputError("A box is x0, y0, x1, y1: its top left corner, then its bottom right.")
    if act.before and act.after:
        relabelled = act.before.label != act.after.label
        if relabelled != (act.kind is DecisionKind.RELABEL):
            raise InputError('"relabel" changes the label of a box, and "adjust" keeps it.')
    return replace(act, after=_inside(act.after, image)) if act.after else act


def _inside(box: LabelledBox, image: Image) -> LabelledBox:
    x0, y0, x1, y1 = box.box
    if min(x0, y0, image.width - x1, image.height - y1) < -SLACK:
        raise InputError(
            f"The box must lie inside the image, which is {image.width} × {image.height} pixels."
        )
    x0, y0, x1, y1 = max(x0, 0), max(y0, 0), min(x1, image.width), min(y1, image.height)
    if min(x1 - x0, y1 - y0) < SLACK:
        raise InputError("The box has no width or no height. Draw a larger one.")
    return LabelledBox(box.label, (x0, y0, x1, y1))


def refuse_clashes(
    submission: Submission, acts: Mapping[int, Act], annotation: Annotation, labels: frozenset[int]
) -> None:
    """Refuse what would overwrite or double other work.

    `acts` are the image's decisions in force, by id, and `annotation` is what they come to. They
    and the submission's act, which is `validated`, are in today's `labels`.
    """
    act = submission.act
    if submission.undoes is not None:
        _refuse_undo(submission.undoes, acts)
    if act.kind is DecisionKind.COMPLETE and act.labels != labels:
        raise ConflictError(
            "The project has labels that this page has not shown. "
            "Reload it, and look for them before you mark the image complete."
        )
    _refuse_answered(act, annotation)
    if submission.revision is not None and any(
        _collide(act, other)
        for number, other in acts.items()
        if number > submission.revision and number not in submission.seen
    ):
        raise _changed()


def _refuse_answered(act: Act, annotation: Annotation) -> None:
    subject = act.after if act.kind is DecisionKind.CONFIRM else act.before
    own = [box for box in annotation.boxes if act.before and _identical(box, act.before)][:1]
    if subject and not own and annotation.answers(subject.label, subject.box):
        raise _changed()
    if act.before and act.after:
        if any(box.crowd for box in own):
            raise InputError("A crowd region cannot be edited. Reject it, and box its objects.")
        others = [box for box in annotation.boxes if not any(box is each for each in own)]
        if any(_overlap(act.after, box, SAME_BOX) for box in others):
            raise ConflictError("That object already has this box. Reject the spare one instead.")
    if act.kind is DecisionKind.ABSENT and any(box.label in act.labels for box in annotation.boxes):
        raise ConflictError("The image has a box with that label. Reject the box first.")


def _refuse_undo(undone: int, acts: Mapping[int, Act]) -> None:
    if undone not in acts:
        raise ConflictError("That decision has already been undone.")
    made = acts[undone].after
    if any(_overlap(made, act.before, SAME_BOX) for later, act in acts.items() if later > undone):
        raise ConflictError("A later decision changed that box. Undo the later one first.")


def _collide(act: Act, unseen: Act) -> bool:
    if {act.kind, unseen.kind} == {DecisionKind.PRESENT, DecisionKind.ABSENT}:
        return act.labels == unseen.labels
    return act.kind is DecisionKind.ADD and _overlap(act.after, unseen.after, SAME_OBJECT)


def _overlap(first: LabelledBox | None, second: LabelledBox | None, least: float) -> bool:
    if first is None or second is None or first.label != second.label:
        return False
    return bool(iou(first.box, second.box).item() >= least)


def _identical(first: LabelledBox, second: LabelledBox) -> bool:
    return first.label == second.label and math.dist(first.box, second.box) <= SLACK


def _changed() -> ConflictError:
    return ConflictError(
        "That was already decided, by a colleague or in another tab, so this change was not "
        "saved. Look at the image again."
    )
