"""Finding a project and its parts."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import NotFoundError
from capsight.db.tables import Folder, Image, Label, Project, Round


def find_project(session: Session, name: str) -> Project:
    project = session.scalar(select(Project).where(Project.name == name))
    if project is None:
        names = ", ".join(session.scalars(select(Project.name).order_by(Project.name)))
        known = f"The projects are: {names}." if names else "Make one with `capsight import`."
        raise NotFoundError(f'There is no project called "{name}". {known}')
    return project


def labels_of(session: Session, project: Project) -> list[Label]:
    """In the order in which they were added."""
    return list(session.scalars(select(Label).filter_by(project_id=project.id).order_by(Label.id)))


def images_of(session: Session, project: Project) -> list[tuple[Image, Path]]:
    """Each image with its file, in the order in which they were added."""
    query = select(Image, Folder.path).join(Folder).where(Image.project_id == project.id)
    rows = session.execute(query.order_by(Image.id))
    return [(image, Path(folder, image.path)) for image, folder in rows]


def current_round(session: Session, project: Project) -> Round | None:
    return session.scalar(
        select(Round).filter_by(project_id=project.id, number=project.current_round)
    )
