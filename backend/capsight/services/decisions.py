"""Adding to the log of decisions.

A decision is checked against the image as it is now, inside the transaction that stores it. One
that would overwrite or double other work is refused whole, so the person can look again.
"""

import math
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import (
    SAME_BOX,
    SAME_OBJECT,
    Act,
    Annotation,
    DecisionKind,
    LabelledBox,
)
from capsight.core.boxes import iou
from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.core.succession import Succession
from capsight.db.tables import Decision, Image, Project
from capsight.services.annotations import act_of, in_force, load_annotations
from capsight.services.home import Home
from capsight.services.labels.deciding import as_first_labelled, refuse_outdated, refuse_removed
from capsight.services.projects import find_project, labels_of, succession_of
from capsight.services.review import detail_of, find_image
from capsight.services.views import ImageDetail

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


def decide(
    home: Home, project_name: str, author_id: int, submission: Submission
) -> tuple[int, ImageDetail]:
    """Store a decision, unless its key is stored. Returns its id, and the image as it is now."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        image = find_image(session, project, submission.image_id)
        labels = frozenset(label.id for label in labels_of(session, project))
        succession = succession_of(session, project)
        act = _validated(submission, image, labels, succession)
        today = replace(submission, act=succession.act(act))
        keyed = select(Decision).filter_by(project_id=project.id, key=submission.key)
        decision = session.scalar(keyed)
        if decision is None:
            refuse_outdated(session, act, succession)
            _refuse_clashes(session, project, today, labels, succession)
            act = as_first_labelled(session, project, image.id, act, succession, SLACK)
            decision = Decision(
                project_id=project.id,
                key=submission.key,
                image_id=image.id,
                author_id=author_id,
                kind=act.kind,
                before_label_id=act.before.label if act.before else None,
                before_box=list(act.before.box) if act.before else None,
                after_label_id=act.after.label if act.after else None,
                after_box=list(act.after.box) if act.after else None,
                label_ids=sorted(act.labels),
                undoes_id=submission.undoes,
            )
            session.add(decision)
            image.pixels_changed = False  # The person has now seen the boxes on these pixels.
        elif not _repeats(decision, today, succession):
            raise ConflictError(
                f'The key "{submission.key}" belongs to another decision. Give each its own key.'
            )
    # Read after the commit: other writers need not wait for it, and it sees only stored work.
    with home.db.read() as session:
        return decision.id, detail_of(session, find_project(session, project_name), image)


def _repeats(decision: Decision, submission: Submission, succession: Succession) -> bool:
    stored, act = succession.act(act_of(decision)), submission.act
    if act.kind is DecisionKind.COMPLETE:  # The project may have gained a label in between.
        act = replace(act, labels=stored.labels)
    return (decision.image_id, stored, decision.undoes_id) == (
        submission.image_id,
        act,
        submission.undoes,
    )


def _validated(
    submission: Submission, image: Image, labels: frozenset[int], succession: Succession
) -> Act:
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


def _refuse_clashes(
    session: Session,
    project: Project,
    submission: Submission,
    labels: frozenset[int],
    succession: Succession,
) -> None:
    act, image_id = submission.act, submission.image_id
    standing = select(Decision).filter_by(image_id=image_id).where(in_force())
    acts = {decision.id: succession.act(act_of(decision)) for decision in session.scalars(standing)}
    if submission.undoes is not None:
        _refuse_undo(session, submission.undoes, image_id, acts)
        if restored := acts[submission.undoes].before:
            refuse_removed(session, succession, restored.label)
    if act.kind is DecisionKind.COMPLETE and act.labels != labels:
        raise ConflictError(
            "The project has labels that this page has not shown. "
            "Reload it, and look for them before you mark the image complete."
        )
    annotation = load_annotations(session, project, [image_id]).get(image_id, Annotation())
    _refuse_answered(act, annotation)
    if submission.revision is not None and any(
        _collide(act, other) for number, other in acts.items() if number > submission.revision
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


def _refuse_undo(session: Session, undone: int, image_id: int, acts: dict[int, Act]) -> None:
    target = session.get(Decision, undone)
    if target is None or target.image_id != image_id:
        raise NotFoundError(f"The image has no decision {undone} to undo.")
    if target.kind is DecisionKind.UNDO:
        raise InputError("An undo cannot be undone. Make the decision again instead.")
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
        "That was already decided, perhaps in another tab, so this change was not saved. "
        "Look at the image again."
    )
