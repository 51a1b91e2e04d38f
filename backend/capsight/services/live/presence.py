"""Who is in a project, and where. A tab says so when it moves, and again before that lapses."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import bindparam, case, delete, insert, select, tuple_
from sqlalchemy.orm import Session

from capsight.db.tables import AnnotationSession, Presence, Project, SessionImage, User
from capsight.db.tables.base import now
from capsight.services.home import Home
from capsight.services.live.views import Colleague, PresenceNews
from capsight.services.sessions.finding import UNDECIDED

LIFETIME = timedelta(seconds=45)

_TAB = (Presence.project_id, Presence.user_id, Presence.tab)
_BLIND = (
    select(SessionImage.id)
    .join(AnnotationSession)
    .where(SessionImage.image_id == Presence.image_id, AnnotationSession.closed_at.is_(None))
    .where(SessionImage.wanted > 1, SessionImage.stage.in_(UNDECIDED))
)
_IMAGE = case((~_BLIND.exists(), Presence.image_id)).label("image_id")
_HERE = (
    select(Presence.user_id, User.name, Presence.screen, _IMAGE)
    .join(User)
    .where(Presence.project_id == bindparam("project"), Presence.seen_at > bindparam("since"))
    .where(Presence.screen.is_not(None))
    .order_by(Presence.seen_at)
)


@dataclass(frozen=True)
class Sighting:
    project: str
    user_id: int
    tab: str
    screen: str | None
    image_id: int | None
    seen_at: datetime = field(default_factory=now)


def note_sightings(home: Home, sightings: Collection[Sighting]) -> None:
    """Store them in one transaction, but for those that another process has later word of."""
    with home.db.write() as session:
        connection = session.connection()
        named = select(Project.name, Project.id).where(
            Project.name.in_({one.project for one in sightings})
        )
        ids = dict(connection.execute(named).all())
        tabs = {(ids[s.project], s.user_id, s.tab): s for s in sightings if s.project in ids}
        theirs = select(*_TAB, Presence.seen_at).where(tuple_(*_TAB).in_(list(tabs)))
        for project_id, user_id, tab, seen_at in connection.execute(theirs).all():
            if seen_at > tabs[project_id, user_id, tab].seen_at:
                del tabs[project_id, user_id, tab]
        lapsed = Presence.seen_at < now() - LIFETIME
        connection.execute(delete(Presence).where(tuple_(*_TAB).in_(list(tabs)) | lapsed))
        rows = [
            {
                "project_id": project_id,
                "user_id": user_id,
                "tab": tab,
                "screen": one.screen,
                "image_id": one.image_id,
                "seen_at": one.seen_at,
            }
            for (project_id, user_id, tab), one in tabs.items()
        ]
        if rows:
            connection.execute(insert(Presence), rows)


def present_in(session: Session, project_id: int) -> PresenceNews:
    """Somebody with several tabs is in the one that spoke last.

    Nobody is shown on an image that is being answered blind, or they could confer.
    """
    rows = session.connection().execute(_HERE, {"project": project_id, "since": now() - LIFETIME})
    people = {row.name: Colleague.model_validate(row) for row in rows}
    return PresenceNews(people=[people[name] for name in sorted(people)])
