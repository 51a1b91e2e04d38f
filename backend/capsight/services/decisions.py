"""Adding to the log of decisions.

A decision is checked against the image as it is now, inside the transaction that stores it. One
that would overwrite or double other work is refused whole, so the person can look again.
"""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation, DecisionKind
from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.core.succession import Succession
from capsight.db.tables import Decision, Project
from capsight.services.annotations import act_of, in_force, load_annotations
from capsight.services.decision_checks import SLACK, refuse_clashes, validated
from capsight.services.decision_checks import Submission as Submission
from capsight.services.home import Home
from capsight.services.labels.deciding import as_first_labelled, refuse_outdated, refuse_removed
from capsight.services.projects import find_project, labels_of, succession_of
from capsight.services.review import detail_of, find_image
from capsight.services.views import ImageDetail


def decide(
    home: Home, project_name: str, author_id: int, submission: Submission
) -> tuple[int, ImageDetail]:
    """Store a decision, unless its key is stored. Returns its id, and the image as it is now."""
    with home.db.write() as session:
        decision = record(session, find_project(session, project_name), author_id, submission)
    # Read after the commit: other writers need not wait for it, and it sees only stored work.
    with home.db.read() as session:
        project = find_project(session, project_name)
        image = find_image(session, project, decision.image_id)
        return decision.id, detail_of(session, project, image)


def record(session: Session, project: Project, author_id: int, submission: Submission) -> Decision:
    """Check and store a decision inside the caller's transaction, or find it by its key.

    A refusal is raised before anything is written, so the transaction can go on.
    """
    image = find_image(session, project, submission.image_id)
    labels = frozenset(label.id for label in labels_of(session, project))
    succession = succession_of(session, project)
    act = validated(submission, image, labels, succession)
    today = replace(submission, act=succession.act(act))
    decision = session.scalar(select(Decision).filter_by(project_id=project.id, key=submission.key))
    if decision is not None:
        if not _repeats(decision, today, succession):
            raise ConflictError(
                f'The key "{submission.key}" belongs to another decision. Give each its own key.'
            )
        return decision
    refuse_outdated(session, act, succession)
    standing = select(Decision).filter_by(image_id=image.id).where(in_force())
    acts = {one.id: succession.act(act_of(one)) for one in session.scalars(standing)}
    if submission.undoes is not None:
        _refuse_undo(session, submission.undoes, image.id, succession)
    annotation = load_annotations(session, project, [image.id]).get(image.id, Annotation())
    refuse_clashes(today, acts, annotation, labels)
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
    session.flush()
    return decision


def _repeats(decision: Decision, submission: Submission, succession: Succession) -> bool:
    stored, act = succession.act(act_of(decision)), submission.act
    if act.kind is DecisionKind.COMPLETE:  # The project may have gained a label in between.
        act = replace(act, labels=stored.labels)
    return (decision.image_id, stored, decision.undoes_id) == (
        submission.image_id,
        act,
        submission.undoes,
    )


def _refuse_undo(session: Session, undone: int, image_id: int, succession: Succession) -> None:
    target = session.get(Decision, undone)
    if target is None or target.image_id != image_id:
        raise NotFoundError(f"The image has no decision {undone} to undo.")
    if target.kind is DecisionKind.UNDO:
        raise InputError("An undo cannot be undone. Make the decision again instead.")
    if target.before_label_id is not None:
        refuse_removed(session, succession, target.before_label_id)
