"""Whether anything is at work whose files must stay."""

from filelock import FileLock, Timeout
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import writing_to
from capsight.db.tables import Job, Project
from capsight.services.home import Home


def is_busy(home: Home, session: Session, project_id: int) -> bool:
    """Whether a job is queued or running, or `capsight train` is.

    `session` must be a write. No job can then be queued, and find the training lock taken by this.
    """
    if session.scalar(select(Job.id).filter_by(project_id=project_id, finished_at=None).limit(1)):
        return True
    with writing_to(home.path):
        try:
            with FileLock(home.path / "locks" / f"training-{project_id}.lock", blocking=False):
                return False
        except Timeout:
            return True


def any_busy(home: Home) -> bool:
    with home.db.write() as session:
        return any(is_busy(home, session, id_) for id_ in session.scalars(select(Project.id)).all())
