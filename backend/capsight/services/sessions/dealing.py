"""Dealing batches, and a person's way through one."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.core.errors import NotFoundError
from capsight.db.tables import AnnotationSession, Lease, Project, SessionImage
from capsight.db.tables.base import now
from capsight.db.tables.sessions import LeaseState, Stage
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.live.changes import announce
from capsight.services.projects import current_round, succession_of
from capsight.services.sessions.answers import begin
from capsight.services.sessions.finding import (
    find_session,
    find_turn,
    goal_of,
    is_blind,
    still_in,
)
from capsight.services.sessions.leases import LEASE, give_back, is_free, renew
from capsight.services.sessions.verdicts import conclude_due
from capsight.services.sessions.views import BatchImage, SessionBatch


def deal(
    home: Home, project_name: str, session_id: int, user_id: int, *, skipped: bool = False
) -> SessionBatch:
    """The person's batch, renewed, or a new one if they hold no image. Asking twice deals once."""
    with home.db.write() as session:
        at = now()
        project, work = find_session(session, project_name, session_id)
        if work.closed_at is None:
            renew(session, project, work, user_id, at)
            conclude_due(session, project, work, at)
            own = select(Lease.id).filter_by(session_id=work.id, user_id=user_id)
            held = own.filter_by(state=LeaseState.HELD).join(SessionImage)
            if session.scalar(held.where(still_in(session, project)).limit(1)) is None:
                _deal_anew(session, project, work, user_id, at, skipped)
    return batch_of(home, project_name, session_id, user_id)


def finish(
    home: Home,
    project_name: str,
    session_id: int,
    user_id: int,
    image_id: int,
    *,
    skip: bool = False,
) -> SessionBatch:
    """It counts even if the lease has expired, and once however often it is sent."""
    with home.db.write() as session:
        at = now()
        project, work = find_session(session, project_name, session_id)
        if (turn := find_turn(session, work, user_id, image_id)) is None:
            raise NotFoundError(f'Image {image_id} was not dealt to you in "{work.name}".')
        item, lease = turn
        renew(session, project, work, user_id, at)
        if lease.state is not LeaseState.FINISHED:
            if not skip:
                lease.seconds = _seconds_spent(session, lease, at)
                _count_answer(session, item)
            lease.state, lease.moved_at = LeaseState.SKIPPED if skip else LeaseState.FINISHED, at
            if item.finished >= item.wanted:
                give_back(session, Lease.item_id == item.id, ~Lease.worked)
            conclude_due(session, project, work, at, item)
            announce(session, project, "team")
    return batch_of(home, project_name, session_id, user_id)


def leave(home: Home, project_name: str, session_id: int, user_id: int) -> None:
    with home.db.write() as session:
        project, work = find_session(session, project_name, session_id)
        give_back(session, Lease.session_id == work.id, Lease.user_id == user_id)
        conclude_due(session, project, work, now())
        announce(session, project, "team")


def batch_of(home: Home, project_name: str, session_id: int, user_id: int) -> SessionBatch:
    """The person's latest batch, less the images that they gave back or that dropped out."""
    with home.db.read() as session:
        project, work = find_session(session, project_name, session_id)
        goal = goal_of(work, succession_of(session, project))
        own = (Lease.session_id == work.id) & (Lease.user_id == user_id)
        shown, number = still_in(session, project), _last_batch(session, work, user_id)
        turns = select(SessionImage, Lease).join(Lease).where(own, Lease.batch == number, shown)
        turns = turns.where(Lease.state != LeaseState.RETURNED).order_by(SessionImage.id)
        dealt = {item.image_id: (item, lease) for item, lease in session.execute(turns)}
        labels = None if goal.label_id is None else [goal.label_id]
        listed = cards(session, project, current_round(session, project), list(dealt), labels)
        leases = select(func.count()).select_from(Lease).where(own)
        unanswered = (SessionImage.stage == Stage.OPEN) & shown
        skipped = leases.filter_by(state=LeaseState.SKIPPED).join(SessionImage).where(unanswered)
        waiting = select(func.count()).where(SessionImage.session_id == work.id, unanswered)
        held = [lease for _, lease in dealt.values() if lease.state is LeaseState.HELD]
        return SessionBatch(
            session=goal,
            number=number,
            items=[
                BatchImage(image=card, state=lease.state, blind=is_blind(item))
                for card in listed
                for item, lease in [dealt[card.id]]
            ],
            expires_at=min((lease.expires_at for lease in held), default=None),
            finished=session.execute(leases.filter_by(state=LeaseState.FINISHED)).scalar_one(),
            skipped=session.execute(skipped).scalar_one(),
            open=None if held else session.scalar(waiting),
        )


def _deal_anew(
    session: Session,
    project: Project,
    work: AnnotationSession,
    user_id: int,
    at: datetime,
    skipped: bool,
) -> None:
    past = [LeaseState.FINISHED] if skipped else [LeaseState.FINISHED, LeaseState.SKIPPED]
    own = select(Lease).filter_by(user_id=user_id)
    had = own.where(Lease.item_id == SessionImage.id, Lease.state.in_(past)).exists()
    free = select(SessionImage).filter_by(session_id=work.id)
    free = free.where(is_free(session, project, at), ~had).order_by(SessionImage.id)
    free = free.limit(work.batch_size)
    # Images that the person began and gave back come first, so that nobody has to repeat the work.
    begun = own.filter_by(session_id=work.id, state=LeaseState.RETURNED, worked=True)
    resumed = free.where(SessionImage.id.in_(begun.with_only_columns(Lease.item_id)))
    found = [*session.scalars(resumed), *session.scalars(free)]
    items = list(dict.fromkeys(found))[: work.batch_size]
    if not items:
        return
    number = _last_batch(session, work, user_id) + 1
    before = session.scalars(own.where(Lease.item_id.in_([item.id for item in items])))
    leases = {lease.item_id: lease for lease in before}
    for item in items:
        lease = leases.get(item.id) or Lease(session_id=work.id, item_id=item.id, user_id=user_id)
        lease.state, lease.batch = LeaseState.HELD, number
        lease.moved_at, lease.expires_at = at, at + LEASE
        session.add(lease)
    announce(session, project, "team")


def _count_answer(session: Session, item: SessionImage) -> None:
    item.finished += 1
    if item.wanted > 1:
        begin(session, item)
    else:
        item.stage = Stage.DONE


def _last_batch(session: Session, work: AnnotationSession, user_id: int) -> int:
    last = select(func.max(Lease.batch)).filter_by(session_id=work.id, user_id=user_id)
    return session.scalar(last) or 0


def _seconds_spent(session: Session, lease: Lease, at: datetime) -> float | None:
    """Since the batch was dealt, or since the person last finished or skipped one of its images."""
    batch = select(func.max(Lease.moved_at)).filter_by(
        session_id=lease.session_id, user_id=lease.user_id, batch=lease.batch
    )
    spent = at - session.execute(batch).scalar_one()
    return spent.total_seconds() if timedelta(0) < spent <= LEASE else None
