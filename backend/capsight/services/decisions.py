"""Adding to the log of decisions.

A decision is checked against the image as it is now, inside the transaction that stores it. One
that would overwrite or double other work is refused whole, so the person can look again. Writes
run one at a time across processes, so of two copies of a request the second finds the first.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from capsight.core.annotations import DecisionKind
from capsight.core.errors import ConflictError, ForbiddenError, InputError, NotFoundError
from capsight.core.succession import Succession
from capsight.core.words import Role
from capsight.db.tables import Decision, Project, User
from capsight.db.tables.base import now
from capsight.services.annotations import act_of
from capsight.services.decision_checks import SLACK, refuse_clashes, validated
from capsight.services.decision_checks import Submission as Submission
from capsight.services.home import Home
from capsight.services.image_log import ImageLog, load_log
from capsight.services.labels.deciding import as_first_labelled, refuse_outdated, refuse_removed
from capsight.services.members import role_in
from capsight.services.review import detail_from
from capsight.services.views import ImageDetail

Refusal = ConflictError | ForbiddenError | InputError | NotFoundError

AT_A_TIME = 10
"""Of a batch, this many share a transaction. Colleagues' saves get their turn in between."""

_INSERT = insert(Decision).returning(Decision.id)
_KEYED = (Decision.project_id == bindparam("project")) & (Decision.key == bindparam("key"))
_AUTHOR_AND_KEY = select(User.name, select(Decision.id).where(_KEYED).scalar_subquery()).where(
    User.id == bindparam("author")
)


def decide(
    home: Home, project_name: str, author_id: int, submission: Submission
) -> tuple[int, ImageDetail]:
    """Store a decision, unless its key is stored. Returns its id, and the image as it is now."""
    with home.db.write() as session:
        log = load_log(session, project_name, submission.image_id)
        decision, log = _enter(session, log, author_id, submission)
    # The round's part is read after the commit, so that other writers need not wait for it.
    with home.db.read() as session:
        return decision.id, detail_from(session, log)


def decide_all(
    home: Home, project_name: str, author_id: int, submissions: Sequence[Submission]
) -> tuple[list[int | Refusal], list[ImageDetail]]:
    """`decide` for each in turn. Returns each one's id or refusal, and the images as they are now.

    Each is taken to have been made in sight of those before it.
    """
    outcomes: list[int | Refusal] = []
    logs: dict[int, ImageLog] = {}
    for start in range(0, len(submissions), AT_A_TIME):
        with home.db.write() as session:
            for one in submissions[start : start + AT_A_TIME]:
                seen = one.seen | {number for number in outcomes if isinstance(number, int)}
                try:
                    log = logs[one.image_id] = load_log(session, project_name, one.image_id)
                    decision, log = _enter(session, log, author_id, replace(one, seen=seen))
                except (ConflictError, ForbiddenError, InputError, NotFoundError) as refusal:
                    outcomes.append(refusal)
                else:
                    logs[one.image_id] = log
                    outcomes.append(decision.id)
    details = []
    for log in logs.values():
        with home.db.read() as session:
            details.append(detail_from(session, log))
    return outcomes, details


def record(session: Session, project: Project, author_id: int, submission: Submission) -> Decision:
    """Check and store a decision inside the caller's transaction, or find it by its key.

    A refusal is raised before anything is written, so the transaction can go on.
    """
    log = load_log(session, project.name, submission.image_id)
    return _enter(session, log, author_id, submission)[0]


def _enter(
    session: Session, log: ImageLog, author_id: int, submission: Submission
) -> tuple[Decision, ImageLog]:
    project, image, succession = log.project, log.image, log.succession
    act = validated(submission, image, log.labels, succession)
    today = replace(submission, act=succession.act(act))
    asked = {"project": project.id, "key": submission.key, "author": author_id}
    author, earlier = session.connection().execute(_AUTHOR_AND_KEY, asked).one()
    if earlier is not None:
        decision = session.get_one(Decision, earlier)
        if decision.author_id != author_id or not _repeats(decision, today, succession):
            raise ConflictError(
                f'The key "{submission.key}" belongs to another decision. Give each its own key.'
            )
        return decision, log
    refuse_outdated(session, act, succession)
    if submission.undoes is not None:
        _refuse_undo(session, log, author_id, submission.undoes)
    refuse_clashes(today, log.acts, log.annotation, log.labels)
    act = as_first_labelled(session, project, image.id, act, succession, SLACK)
    row = {
        "project_id": project.id,
        "key": submission.key,
        "image_id": image.id,
        "author_id": author_id,
        "kind": act.kind,
        "before_label_id": act.before.label if act.before else None,
        "before_box": list(act.before.box) if act.before else None,
        "after_label_id": act.after.label if act.after else None,
        "after_box": list(act.after.box) if act.after else None,
        "label_ids": sorted(act.labels),
        "undoes_id": submission.undoes,
        "created_at": now(),
    }
    decision = Decision(id=session.connection().execute(_INSERT, row).scalar_one(), **row)
    if image.pixels_changed:
        image.pixels_changed = False  # The person has now seen the boxes on these pixels.
    return decision, log.followed_by(decision, author)


def _repeats(decision: Decision, submission: Submission, succession: Succession) -> bool:
    stored, act = succession.act(act_of(decision)), submission.act
    if act.kind is DecisionKind.COMPLETE:  # The project may have gained a label in between.
        act = replace(act, labels=stored.labels)
    return (decision.image_id, stored, decision.undoes_id) == (
        submission.image_id,
        act,
        submission.undoes,
    )


def _refuse_undo(session: Session, log: ImageLog, author_id: int, undone: int) -> None:
    target, theirs = next((entry for entry in log.entries if entry[0].id == undone), (None, ""))
    if target is None:
        raise NotFoundError(f"The image has no decision {undone} to undo.")
    if target.kind is DecisionKind.UNDO:
        raise InputError("An undo cannot be undone. Make the decision again instead.")
    if target.author_id != author_id:
        role = role_in(session, log.project, author_id)
        if role is None or not role.includes(Role.REVIEWER):
            raise ForbiddenError(
                f"That decision was made by {theirs}. You can undo your own, and a reviewer "
                "anyone's."
            )
    if target.before_label_id is not None:
        refuse_removed(session, log.succession, target.before_label_id)
