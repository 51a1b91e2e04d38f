"""Who may hold which image.

Writes run one at a time across all processes, so an image that a transaction finds free is still
free when it commits. Nothing has to run when a lease expires: it only stops counting.
"""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, aliased

from capsight.db.tables import AnnotationSession, Lease, Project, SessionImage
from capsight.db.tables.sessions import LeaseState, Stage
from capsight.services.sessions.finding import UNDECIDED, still_in

LEASE = timedelta(minutes=10)


def is_live(at: datetime, lease: type[Lease] = Lease) -> ColumnElement[bool]:
    return (lease.state == LeaseState.HELD) & (lease.expires_at > at)


def is_free(session: Session, project: Project, at: datetime) -> ColumnElement[bool]:
    """The condition that a session's image can take one more lease."""
    lease, twin = aliased(Lease), aliased(SessionImage)
    # Told by the image's few leases, and never by a search of all the live ones.
    holder = func.count().filter(is_live(at, lease))
    holders = select(holder).where(lease.item_id == SessionImage.id).scalar_subquery()
    twin_holders = select(holder).where(lease.item_id == twin.id).scalar_subquery()
    # Blind answers need the image to stay as it was until they are in the log.
    being_compared = (
        twin.start_id.is_not(None) & twin.stage.in_(UNDECIDED) & SessionImage.start_id.is_(None)
    )
    busy_elsewhere = select(twin.id).where(
        twin.image_id == SessionImage.image_id,
        twin.id != SessionImage.id,
        (twin_holders > 0) | being_compared,
    )
    return (
        (SessionImage.stage == Stage.OPEN)
        & (SessionImage.finished + holders < SessionImage.wanted)
        & ~busy_elsewhere.correlate(SessionImage).exists()
        & still_in(session, project)
    )


def renew(
    session: Session, project: Project, work: AnnotationSession, user_id: int, at: datetime
) -> None:
    """Extend a person's leases. Expired ones are extended too, unless the image has gone on."""
    own = (Lease.session_id == work.id) & (Lease.user_id == user_id)
    held = session.scalars(select(Lease).where(own, Lease.state == LeaseState.HELD)).all()
    if expired := [lease.item_id for lease in held if lease.expires_at <= at]:
        among = select(SessionImage.id).where(SessionImage.id.in_(expired))
        free = set(session.scalars(among.where(is_free(session, project, at))))
        for lease in held:
            if lease.item_id in expired and lease.item_id not in free:
                lease.state = LeaseState.RETURNED
    for lease in held:
        if lease.state is LeaseState.HELD:
            lease.expires_at = at + LEASE


def give_back(session: Session, *which: ColumnElement[bool]) -> None:
    held = update(Lease).where(Lease.state == LeaseState.HELD, *which)
    session.execute(held.values(state=LeaseState.RETURNED))
