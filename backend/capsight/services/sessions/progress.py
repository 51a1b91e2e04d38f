"""Who is doing what: sessions' progress, and each person's pace and agreement.

pace      = 3600 × timed images / their seconds
agreement = upheld claims / claims, over every pair of answers that the person was part of
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.db.tables import (
    AnnotationSession,
    Decision,
    Lease,
    Project,
    SessionDecision,
    SessionImage,
    User,
)
from capsight.db.tables.base import now
from capsight.db.tables.sessions import LeaseState, Stage
from capsight.services.home import Home
from capsight.services.members import members_of
from capsight.services.projects import find_project, succession_of
from capsight.services.sessions.finding import find_session, goal_of, still_in
from capsight.services.sessions.leases import is_live
from capsight.services.sessions.views import SessionView, Teammate, TeamView

FEWEST_TIMED = 5
FEWEST_COMPARED = 10


@dataclass(frozen=True)
class _Turns:
    """One person's leases, summed up."""

    finished: int = 0
    skipped: int = 0
    holding: int = 0
    timed: int = 0
    seconds: float = 0
    compared: int = 0
    claims: int = 0
    upheld: int = 0


def team_view(home: Home, project_name: str, session_id: int | None = None) -> TeamView:
    """Every session, and people's figures over all of them or in one."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        if session_id is not None:
            find_session(session, project_name, session_id)
        return TeamView(
            sessions=session_views(session, project),
            people=_people(session, project, session_id),
            fewest_timed=FEWEST_TIMED,
            fewest_compared=FEWEST_COMPARED,
        )


def session_views(session: Session, project: Project, only: int | None = None) -> list[SessionView]:
    listed = select(AnnotationSession).filter_by(project_id=project.id)
    listed = listed if only is None else listed.filter_by(id=only)
    works = session.scalars(listed.order_by(AnnotationSession.id.desc())).all()
    kinds = SessionImage.session_id, SessionImage.stage, SessionImage.wanted
    among = SessionImage.session_id.in_([work.id for work in works]) & still_in(session, project)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for work_id, stage, wanted, images, begun in session.execute(
        select(*kinds, func.count(), func.count(SessionImage.start_id))
        .where(among)
        .group_by(*kinds)
    ):
        own = counts[work_id]
        own["images"] += images
        own["overlapped"] += images * (wanted > 1)
        own["done"] += images * (stage in (Stage.DONE, Stage.AGREED, Stage.SETTLED))
        own["agreed"] += images * (stage is Stage.AGREED)
        own["disputed"] += images * (stage is Stage.DISPUTED)
        own["half_done"] += begun * (stage is Stage.OPEN)
    succession = succession_of(session, project)
    names = ("images", "overlapped", "done", "agreed", "disputed", "half_done")
    return [
        SessionView(
            **dict[str, Any](goal_of(work, succession), **{n: counts[work.id][n] for n in names}),
            created_at=work.created_at,
            dropped=work.size - counts[work.id]["images"],
            people=work.people,
        )
        for work in sorted(works, key=lambda work: work.closed_at is not None)
    ]


def _people(session: Session, project: Project, session_id: int | None) -> list[Teammate]:
    works = select(AnnotationSession.id).filter_by(project_id=project.id)
    made = select(Decision.author_id, func.count()).filter_by(project_id=project.id)
    if session_id is not None:
        works = works.filter_by(id=session_id)
        made = made.join(SessionDecision).where(SessionDecision.session_id == session_id)
    decisions = dict(session.execute(made.group_by(Decision.author_id)).all())
    sums = select(
        Lease.user_id,
        func.count().filter(Lease.state == LeaseState.FINISHED),
        func.count().filter(Lease.state == LeaseState.SKIPPED),
        func.count().filter(is_live(now())),
        func.count(Lease.seconds),
        func.sum(Lease.seconds),
        func.count().filter(Lease.claims > 0),
        func.sum(Lease.claims),
        func.sum(Lease.upheld),
    ).where(Lease.session_id.in_(works))
    rows: list[Any] = list(session.execute(sums.group_by(Lease.user_id)))
    turns = {row[0]: _Turns(*(figure or 0 for figure in row[1:])) for row in rows}
    members = {user.id for user, _ in members_of(session, project)}
    known = select(User.id, User.name).where(User.id.in_(members.union(decisions, turns)))
    return [
        Teammate(
            user_id=user_id,
            name=name,
            member=user_id in members,
            decisions=decisions.get(user_id, 0),
            finished=own.finished,
            skipped=own.skipped,
            holding=own.holding,
            pace=3600 * own.timed / own.seconds if own.timed >= FEWEST_TIMED else None,
            agreement=own.upheld / own.claims if own.compared >= FEWEST_COMPARED else None,
            compared=own.compared,
        )
        for user_id, name in session.execute(known.order_by(User.name))
        for own in [turns.get(user_id, _Turns())]
    ]
