"""The places outside a home that its projects depend on, and the paths that lead into it."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.db.tables import AnnotationFile, Folder, Image, Project
from capsight.learning.settings import Settings
from capsight.services.keeping.archive import ImageFolder
from capsight.services.keeping.contents import is_content
from capsight.services.projects import current_round

_TRIED = 20
"""A folder counts as missing when none of this many of its images is there."""


class MissingFolder(ImageFolder):
    relink: str
    """The command that mends it, once NEW is filled in."""


class MissingModel(BaseModel):
    project: str
    path: str


class Places:
    """The paths that a backup of the home at `home` holds."""

    def __init__(self, home: str, linked: Mapping[str, str]) -> None:
        self._roots = {Path(real): Path(name) for name, real in linked.items()} | {
            Path(home): Path()
        }

    def within(self, path: str) -> Path | None:
        """Relative to the home. None for a path outside it, or in its cache."""
        for root, name in self._roots.items():
            if Path(path).is_relative_to(root):
                inner = name / Path(path).relative_to(root)
                return inner if all(map(is_content, inner.parts[:1])) else None
        return None


def outside_folders(session: Session, places: Places) -> list[ImageFolder]:
    return [folder for folder in _folders(session).values() if places.within(folder.path) is None]


def mend_paths(session: Session, places: Places, home: Path) -> None:
    """Make the paths that led into the old home lead into `home`."""
    rows: list[Folder | AnnotationFile] = [
        *session.scalars(select(Folder)),
        *session.scalars(select(AnnotationFile)),
    ]
    for row in rows:
        if (inner := places.within(row.path)) is not None:
            row.path = str(home / inner)


def missing_folders(session: Session) -> list[MissingFolder]:
    """A mount point without its disk is an empty folder, so the images are looked for."""
    missing = []
    for folder_id, folder in _folders(session).items():
        some = session.scalars(select(Image.path).filter_by(folder_id=folder_id).limit(_TRIED))
        if not any(os.access(Path(folder.path, name), os.R_OK) for name in some):
            command = shlex.join(["capsight", "relink", folder.project, folder.path, "NEW"])
            missing.append(MissingFolder(**dict(folder), relink=command))
    return missing


def missing_models(session: Session) -> list[MissingModel]:
    """Pretrained models that a project reads from a folder, and not from the hub."""
    missing = []
    for project in session.scalars(select(Project).order_by(Project.name)):
        round_ = current_round(session, project)
        used = [project.settings, round_.settings if round_ else {}]
        named = {str(settings.get(name, "")) for settings in used for name in Settings.MODELS}
        missing += [
            MissingModel(project=project.name, path=path)
            for path in sorted(named)
            if Path(path).is_absolute() and not os.access(path, os.R_OK)
        ]
    return missing


def _folders(session: Session) -> dict[int, ImageFolder]:
    counted = (
        select(Folder.id, Project.name, Folder.path, func.count(Image.id))
        .join(Project, Project.id == Folder.project_id)
        .join(Image, Image.folder_id == Folder.id)
        .group_by(Folder.id, Project.name, Folder.path)
        .order_by(Project.name, Folder.path)
    )
    return {
        id_: ImageFolder(project=project, path=path, images=images)
        for id_, project, path, images in session.execute(counted)
    }
