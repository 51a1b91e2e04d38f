"""What becomes of an overlapped image's answers: one enters the log, or a reviewer is asked."""

from collections.abc import Sequence
from datetime import datetime
from itertools import permutations

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError
from capsight.db.tables import (
    AnnotationSession,
    Lease,
    Project,
    SessionDecision,
    SessionImage,
)
from capsight.db.tables.base import now
from capsight.db.tables.sessions import LeaseState, Stage
from capsight.services.decision_checks import Submission
from capsight.services.decisions import record
from capsight.services.home import Home
from capsight.services.image_log import ImageLog, load_log
from capsight.services.live.changes import announce
from capsight.services.sessions.agreement import compare
from capsight.services.sessions.answers import Answer, answer_of, start_of, stored_act
from capsight.services.sessions.finding import find_session, still_in
from capsight.services.sessions.leases import give_back, is_live
from capsight.services.sessions.progress import session_views
from capsight.services.sessions.turns import in_turns
from capsight.services.sessions.views import DisputeReason, SessionView

IMAGES_A_TURN = 3


def close_session(home: Home, project_name: str, session_id: int) -> SessionView:
    """Deal no more, and conclude every image that was begun, with the answers that it has."""
    with home.db.write() as session:
        project, work = find_session(session, project_name, session_id)
        work.closed_at = work.closed_at or now()
        give_back(session, Lease.session_id == work.id)
        announce(session, project, "team")

    def turn(session: Session) -> bool:
        project, work = find_session(session, project_name, session_id)
        return conclude_due(session, project, work, now()) > 0

    in_turns(home, turn)
    with home.db.read() as session:
        return session_views(session, find_session(session, project_name, session_id)[0], work.id)[
            0
        ]


def conclude_due(
    session: Session,
    project: Project,
    work: AnnotationSession,
    at: datetime,
    only: SessionImage | None = None,
) -> int:
    """Conclude a few of the images that wait for nobody any more. Returns how many."""
    answered: ColumnElement[bool] = true()
    if work.closed_at is None:
        answered = SessionImage.finished >= SessionImage.wanted
    at_work = select(Lease.id).where(Lease.item_id == SessionImage.id, is_live(at)).exists()
    due = select(SessionImage).filter_by(session_id=work.id, stage=Stage.OPEN)
    due = due.where(
        SessionImage.start_id.is_not(None), answered, ~at_work, still_in(session, project)
    )
    due = due if only is None else due.filter_by(id=only.id)
    items = session.scalars(due.limit(IMAGES_A_TURN)).all()
    for item in items:
        _conclude(session, project, item)
    if items:
        announce(session, project, "team")
    return len(items)


def answers_on(
    session: Session, project: Project, item: SessionImage
) -> tuple[ImageLog, list[Answer]]:
    """The finished answers, and the unfinished ones that hold any work, oldest first."""
    start = start_of(item, load_log(session, project.name, item.image_id))
    leases = select(Lease).filter_by(item_id=item.id).order_by(Lease.moved_at, Lease.id)
    every = (answer_of(session, lease, start) for lease in session.scalars(leases).all())
    return start, [one for one in every if one.acts or one.lease.state is LeaseState.FINISHED]


def enter(
    session: Session, project: Project, start: ImageLog, answer: Answer, vouched: bool
) -> int:
    """Add an answer to the log under its author. Returns how many of its acts clashed."""
    lease, seen = answer.lease, set[int]()
    for row in answer.acts:
        key, act = f"blind/{row.id}", stored_act(row)  # No client's key has a slash.
        submission = Submission(key, start.image.id, act, None, start.revision, frozenset(seen))
        try:
            row.decision_id = record(session, project, lease.user_id, submission).id
        except (ConflictError, InputError):
            continue
        seen.add(row.decision_id)
        session.add(
            SessionDecision(decision_id=row.decision_id, session_id=row.session_id, vouched=vouched)
        )
    return len(answer.acts) - len(seen)


def _conclude(session: Session, project: Project, item: SessionImage) -> None:
    start, answers = answers_on(session, project, item)
    if not answers:  # All that was done on it has been undone.
        item.start_id, item.reason = None, None
        return
    finished = [one for one in answers if one.lease.state is LeaseState.FINISHED]
    trusted = [one for one in finished if not one.lease.doubted]
    # Of answers that agree, the one that took the most care.
    best = max(trusted, key=lambda one: (len(one.annotation.complete), len(one.acts)), default=None)
    if not _scored(start, finished):
        reason = DisputeReason.DIFFERENT
    elif best is None:
        reason = DisputeReason.DOUBTED if finished else DisputeReason.UNFINISHED
    elif any(
        compare(start.annotation, one.annotation, best.annotation).contested for one in answers
    ):
        reason = DisputeReason.UNFINISHED
    elif item.reason or not _entered_whole(session, project, start, best, len(finished) > 1):
        reason = DisputeReason.CHANGED
    else:
        item.stage = Stage.AGREED if len(finished) > 1 else Stage.DONE
        item.taken_from_id = best.lease.user_id
        return
    item.stage, item.reason = Stage.DISPUTED, reason


def _scored(start: ImageLog, finished: Sequence[Answer]) -> bool:
    """Note each person's agreement with the others. Returns whether all of them agree."""
    for answer in finished:
        answer.lease.claims = answer.lease.upheld = 0
    for own, other in permutations(finished, 2):
        found = compare(start.annotation, own.annotation, other.annotation)
        for lease in (own.lease, other.lease):
            lease.claims = (lease.claims or 0) + found.claims
            lease.upheld = (lease.upheld or 0) + found.upheld
    return all(answer.lease.claims == answer.lease.upheld for answer in finished)


def _entered_whole(
    session: Session, project: Project, start: ImageLog, answer: Answer, vouched: bool
) -> bool:
    """All of it, onto the image that it was made for, or none."""
    changed = load_log(session, project.name, start.image.id).annotation != start.annotation
    if answer.acts and changed:
        return False
    with session.begin_nested() as attempt:
        if clashed := enter(session, project, start, answer, vouched):
            attempt.rollback()
    return not clashed
