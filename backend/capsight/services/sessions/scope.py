"""What a mass undo covers, and the count that a reviewer sees before it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.orm import Mapped, Session, aliased

from capsight.core.annotations import Act
from capsight.core.errors import NotFoundError
from capsight.db.tables import (
    AnnotationSession,
    BlindAct,
    Decision,
    Lease,
    Project,
    SessionDecision,
    SessionImage,
    Veto,
    WordDecision,
)
from capsight.services.annotations import act_of, in_force
from capsight.services.home import Home
from capsight.services.members import role_in
from capsight.services.projects import find_project, succession_of
from capsight.services.sessions.dependence import removable
from capsight.services.sessions.finding import UNDECIDED, find_session
from capsight.services.sessions.views import UndoPreview
from capsight.services.words.log import standing

DECISIONS_A_TURN = 200


@dataclass(frozen=True)
class Scope:
    user_id: int
    session_id: int | None = None
    since: datetime | None = None

    def made(self, author_id: Mapped[int], created_at: Mapped[datetime]) -> ColumnElement[bool]:
        return (author_id == self.user_id) & (created_at >= self.since if self.since else true())

    def decisions(self) -> ColumnElement[bool]:
        made = self.made(Decision.author_id, Decision.created_at) & in_force()
        if self.session_id is None:
            return made
        link = aliased(SessionDecision)
        within = (link.decision_id == Decision.id) & (link.session_id == self.session_id)
        return made & select(link.decision_id).where(within).exists()


@dataclass
class Sorted:
    """The decisions in a scope, by what an undo does with them."""

    going: dict[int, int] = field(default_factory=dict)
    """The id of each one's image, by its own id. An image's latest decision comes first."""
    built_on: int = 0
    vouched: int = 0


def preview_undo(home: Home, project_name: str, scope: Scope) -> UndoPreview:
    with home.db.read() as session:
        project = find_project(session, project_name)
        check_scope(session, project, scope)
        turns = list(image_turns(session, project, scope))
        words, vetoes = words_in(session, project, scope), vetoes_in(session, project, scope)
        answers = len(answers_in(session, project, scope))
    parts = []
    for image_ids in turns:
        with home.db.read() as session:
            parts.append(sort_out(session, find_project(session, project_name), scope, image_ids))
    return UndoPreview(
        decisions=sum(len(part.going) for part in parts),
        images=sum(len(set(part.going.values())) for part in parts),
        built_on=sum(part.built_on for part in parts),
        vouched=sum(part.vouched for part in parts),
        word_decisions=len(words),
        vetoes=len(vetoes),
        answers=answers,
    )


def check_scope(session: Session, project: Project, scope: Scope) -> None:
    if scope.session_id is not None:
        find_session(session, project.name, scope.session_id)
    logs = (
        select(log.id).filter_by(project_id=project.id, author_id=scope.user_id).limit(1)
        for log in (Decision, WordDecision)
    )
    if role_in(session, project, scope.user_id) is None and not (
        any(map(session.scalar, logs)) or answers_in(session, project, Scope(scope.user_id))
    ):
        raise NotFoundError(f'Nobody with the id {scope.user_id} has worked on "{project.name}".')


def image_turns(session: Session, project: Project, scope: Scope) -> Iterator[list[int]]:
    """The ids of the images with decisions in the scope, ascending, a transaction's worth each."""
    counts = select(Decision.image_id, func.count()).filter_by(project_id=project.id)
    counts = counts.where(scope.decisions()).group_by(Decision.image_id).order_by(Decision.image_id)
    return in_portions(dict(session.execute(counts).all()))


def in_portions(decisions: dict[int, int]) -> Iterator[list[int]]:
    """Cut images, given with their numbers of decisions, into transactions."""
    portion, size = [], 0
    for image_id, count in decisions.items():
        portion.append(image_id)
        size += count
        if size >= DECISIONS_A_TURN:
            yield portion
            portion, size = [], 0
    if portion:
        yield portion


def sort_out(
    session: Session,
    project: Project,
    scope: Scope,
    image_ids: Collection[int],
    until_id: int | None = None,
) -> Sorted:
    covered = select(Decision.id, SessionDecision.vouched).outerjoin(SessionDecision)
    covered = covered.where(Decision.image_id.in_(image_ids), scope.decisions())
    rows = [row for row in session.execute(covered) if until_id is None or row.id <= until_id]
    unwanted = {number for number, vouched in rows if not vouched}
    found = Sorted(vouched=len(rows) - len(unwanted))
    for image_id, acts in standing_acts(session, project, image_ids).items():
        found.going |= dict.fromkeys(removable(acts, unwanted), image_id)
    found.built_on = len(unwanted) - len(found.going)
    return found


def standing_acts(
    session: Session, project: Project, image_ids: Collection[int]
) -> dict[int, dict[int, Act]]:
    """By image and then by id, oldest first and in today's labels."""
    succession = succession_of(session, project)
    listed = select(Decision).where(Decision.image_id.in_(image_ids), in_force())
    acts: dict[int, dict[int, Act]] = defaultdict(dict)
    for decision in session.scalars(listed.order_by(Decision.id)):
        acts[decision.image_id][decision.id] = succession.act(act_of(decision))
    return acts


def words_in(session: Session, project: Project, scope: Scope) -> list[WordDecision]:
    """Decisions on words belong to no session, and nor do vetoes."""
    if scope.session_id is not None:
        return []
    own = select(WordDecision.id).where(scope.made(WordDecision.author_id, WordDecision.created_at))
    ids = set(session.scalars(own))
    return [decision for decision in standing(session, project) if decision.id in ids]


def vetoes_in(session: Session, project: Project, scope: Scope) -> list[Veto]:
    if scope.session_id is not None:
        return []
    own = select(Veto).join(Decision).where(scope.made(Veto.author_id, Veto.created_at))
    return list(session.scalars(own.where(Decision.project_id == project.id)))


def answers_in(session: Session, project: Project, scope: Scope) -> list[int]:
    """The leases of the person's blind answers that may yet enter the log."""
    works = select(AnnotationSession.id).filter_by(project_id=project.id)
    works = works if scope.session_id is None else works.filter_by(id=scope.session_id)
    waiting = select(Lease.id).join(SessionImage).join(BlindAct).distinct()
    waiting = waiting.where(Lease.session_id.in_(works), SessionImage.stage.in_(UNDECIDED))
    return list(session.scalars(waiting.where(scope.made(Lease.user_id, BlindAct.created_at))))
