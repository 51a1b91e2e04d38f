"""Finding a project and its parts."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import NotFoundError
from capsight.core.succession import Merge, Succession
from capsight.db.tables import Folder, Image, Label, Project, RetiredLabel, Round


def find_project(session: Session, name: str) -> Project:
    project = session.scalar(select(Project).where(Project.name == name))
    if project is None:
        names = ", ".join(session.scalars(select(Project.name).order_by(Project.name)))
        error = NotFoundError(f'There is no project called "{name}".')
        # Only the command line shows notes: over HTTP, other people's projects are secret.
        error.add_note(
            f"The projects are: {names}." if names else "Make one with `capsight import`."
        )
        raise error
    return project


def labels_of(session: Session, project: Project) -> list[Label]:
    """Today's labels, in the order in which they were added."""
    living = select(Label).where(Label.id.not_in(select(RetiredLabel.label_id)))
    return list(session.scalars(living.filter_by(project_id=project.id).order_by(Label.id)))


def every_label(session: Session, project: Project) -> list[Label]:
    """Merged and removed ones too, which files, decisions and rounds may still name."""
    return list(session.scalars(select(Label).filter_by(project_id=project.id).order_by(Label.id)))


def succession_of(session: Session, project: Project) -> Succession:
    """It turns the label ids of any round or decision into today's."""
    rows = session.scalars(
        select(RetiredLabel).filter_by(project_id=project.id).order_by(RetiredLabel.id)
    )
    return Succession(
        tuple(Merge(r.label_id, r.into_id, r.synonyms, r.last_decision_id) for r in rows)
    )


def images_of(session: Session, project: Project) -> list[tuple[Image, Path]]:
    """Each image with its file, in the order in which they were added."""
    query = select(Image, Folder.path).join(Folder).where(Image.project_id == project.id)
    rows = session.execute(query.order_by(Image.id))
    return [(image, Path(folder, image.path)) for image, folder in rows]


def current_round(session: Session, project: Project) -> Round | None:
    return session.scalar(
        select(Round).filter_by(project_id=project.id, number=project.current_round)
    )
