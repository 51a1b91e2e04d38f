"""Whether anything is at work whose files must stay."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.db.tables import Job, Project
from capsight.services.home import Home
from capsight.services.jobs import is_trained_by_command


def is_busy(session: Session, project_id: int) -> bool:
    """Whether a job is queued or running, or `capsight train` is.

    `session` must be a write. Neither can then start before it ends.
    """
    if session.scalar(select(Job.id).filter_by(project_id=project_id, finished_at=None).limit(1)):
        return True
    return is_trained_by_command(session, project_id)


def any_busy(home: Home) -> bool:
    with home.db.write() as session:
        return any(is_busy(session, id_) for id_ in session.scalars(select(Project.id)).all())
