"""Who is doing what: sessions' progress, and each person's pace and agreement.

pace      = 3600 × timed images / their seconds
agreement = upheld claims / claims, over every pair of answers that the person was part of
"""

from collections import Counter, defaultdict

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
    kinds = SessionImage.session_id, SessionImage.stage, SessionImage.wanted, SessionImage.finished
    among = SessionImage.session_id.in_([work.id for work in works]) & still_in(session, project)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for work_id, stage, wanted, finished, images in session.execute(
        select(*kinds, func.count()).where(among).group_by(*kinds)
    ):
        own = counts[work_id]
        own["images"] += images
        own["overlapped"] += images * (wanted > 1)
        own["done"] += images * (stage in (Stage.DONE, Stage.AGREED, Stage.SETTLED))
        own["agreed"] += images * (stage is Stage.AGREED)
        own["disputed"] += images * (stage is Stage.DISPUTED)
        own["half_done"] += images * (stage is Stage.OPEN and finished > 0)
    succession = succession_of(session, project)
    names = ("images", "overlapped", "done", "agreed", "disputed", "half_done")
    return [
        SessionView(
            **dict(goal_of(work, succession)),
            **{name: counts[work.id][name] for name in names},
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
    turns = {user_id: rest for user_id, *rest in session.execute(sums.group_by(Lease.user_id))}
    members = {user.id for user, _ in members_of(session, project)}
    known = select(User.id, User.name).where(User.id.in_(members.union(decisions, turns)))
    people = []
    for user_id, name in session.execute(known.order_by(User.name)):
        finished, skipped, holding, timed, seconds, compared, claims, upheld = turns.get(
            user_id, [0] * 8
        )
        people.append(
            Teammate(
                user_id=user_id,
                name=name,
                member=user_id in members,
                decisions=decisions.get(user_id, 0),
                finished=finished,
                skipped=skipped,
                holding=holding,
                pace=3600 * timed / seconds if timed >= FEWEST_TIMED and seconds else None,
                agreement=upheld / claims if compared >= FEWEST_COMPARED else None,
                compared=compared,
            )
        )
    return people
