"""Finding a session and its parts."""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from capsight.core.errors import NotFoundError
from capsight.core.succession import Succession
from capsight.db.tables import AnnotationSession, Image, Lease, Project, SessionImage
from capsight.db.tables.sessions import Stage
from capsight.services.mismatches import is_shown
from capsight.services.projects import current_round, find_project
from capsight.services.sessions.views import SessionGoal

UNDECIDED = (Stage.OPEN, Stage.DISPUTED)


def find_session(
    session: Session, project_name: str, session_id: int
) -> tuple[Project, AnnotationSession]:
    project = find_project(session, project_name)
    work = session.get(AnnotationSession, session_id)
    if work is None or work.project_id != project.id:
        raise NotFoundError(
            f'"{project.name}" has no session {session_id}. The Team screen lists its sessions.'
        )
    return project, work


def find_turn(
    session: Session, work: AnnotationSession, user_id: int, image_id: int
) -> tuple[SessionImage, Lease] | None:
    """None unless the image was dealt to this person at some time."""
    turns = select(SessionImage, Lease).join(Lease).where(Lease.user_id == user_id)
    own = turns.where(SessionImage.image_id == image_id, SessionImage.session_id == work.id)
    found = session.execute(own).first()
    return (found[0], found[1]) if found else None


def still_in(session: Session, project: Project) -> ColumnElement[bool]:
    """The condition that a session's image has not become a test image, or a copy of one."""
    own = select(Image.id).where(Image.id == SessionImage.image_id)
    return own.where(is_shown(current_round(session, project))).exists()


def is_blind(item: SessionImage) -> bool:
    return item.wanted > 1 and item.stage in UNDECIDED


def goal_of(work: AnnotationSession, succession: Succession) -> SessionGoal:
    label_id = None if work.label_id is None else succession.today(work.label_id)
    return SessionGoal.model_validate(work).model_copy(update={"label_id": label_id})
