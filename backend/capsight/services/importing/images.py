"""Storing image files, in batches, so that an interrupted import resumes."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from capsight.core.errors import InputError
from capsight.core.progress import Progress
from capsight.core.words import Split
from capsight.db.tables import CheckedImage, Decision, Folder, Image, ImageChange, Project
from capsight.formats.images import ImageFacts
from capsight.formats.listing import Notes
from capsight.services.home import Home
from capsight.services.image_files import inspected, is_untouched, shows_the_same
from capsight.services.importing.sources import SKIPPED
from capsight.services.projects import images_of
from capsight.services.sessions.answers import outdate

BATCH = 200


@dataclass
class StoredImages:
    ids: set[int] = field(default_factory=set)
    """Of every given file that is now in the project."""
    added: list[Path] = field(default_factory=list)
    changed: list[Path] = field(default_factory=list)


def store_images(
    home: Home,
    project: Project,
    files: Mapping[Path, Path],
    split: Split,
    notes: Notes,
    progress: Progress,
) -> StoredImages:
    """Add or refresh `files`, each given with its source folder. New ones go to `split`."""
    place = _places()
    with home.db.read() as session:
        known = {place(path): image for image, path in images_of(session, project)}
    given = {place(file): file for file in reversed(list(files))}
    stored = StoredImages({known[key].id for key in given.keys() & known.keys()})
    due = [f for key, f in reversed(given.items()) if not is_untouched(known.get(key), f)]

    def save(batch: list[tuple[Path, ImageFacts]]) -> None:
        with home.db.write() as session:
            folders = {root: folder_id(session, project, root) for root in roots_of(batch)}
            added = []
            for file, facts in batch:
                if image := known.get(place(file)):
                    stored.changed += [file] if refresh(session, image, facts) else []
                    continue
                path = file.relative_to(files[file]).as_posix()
                where = {"project_id": project.id, "folder_id": folders[files[file]], "path": path}
                added.append(Image(**where, split=split, **asdict(facts)))
                stored.added.append(file)
            session.add_all(added)
        stored.ids.update(image.id for image in added)

    def roots_of(batch: list[tuple[Path, ImageFacts]]) -> list[Path]:
        return sorted({files[file] for file, _ in batch if place(file) not in known})

    pending: list[tuple[Path, ImageFacts]] = []
    with closing(inspected(due, progress)) as results:
        for file, result in results:
            if isinstance(result, InputError):
                notes.add(SKIPPED, result)
                continue
            pending.append((file, result))
            if len(pending) == BATCH:
                save(pending)
                pending = []
    if pending:
        save(pending)
    return stored


def refresh(session: Session, image: Image, facts: ImageFacts) -> bool:
    """Store what a known image's file holds now, and tell whether that is different."""
    changed = facts.digest != image.digest
    another = changed and not _boxes_still_fit(image, facts)
    if another:
        outdate(session, image.id)
    stale = another and _was_boxed(session, image)
    values = {**asdict(facts), "pixels_changed": stale or image.pixels_changed}
    session.execute(update(Image).filter_by(id=image.id).values(values))
    if changed:
        session.add(ImageChange(project_id=image.project_id))
    return changed


def _boxes_still_fit(image: Image, facts: ImageFacts) -> bool:
    """As after an edit of its metadata, or another compression."""
    same_size = (image.width, image.height) == (facts.width, facts.height)
    return same_size and shows_the_same(image, facts)


def _was_boxed(session: Session, image: Image) -> bool:
    checked, decided = (exists().where(t.image_id == image.id) for t in (CheckedImage, Decision))
    return bool(session.scalar(select(checked | decided)))


def folder_id(session: Session, project: Project, path: Path) -> int:
    """The folder is stored if it is new."""
    folder = session.scalar(select(Folder).filter_by(project_id=project.id, path=str(path)))
    if folder is None:
        session.add(folder := Folder(project_id=project.id, path=str(path)))
        session.flush()
    return folder.id


def drop_empty_folders(session: Session, project: Project) -> None:
    used = select(Image.folder_id).filter_by(project_id=project.id)
    session.execute(delete(Folder).where(Folder.project_id == project.id, Folder.id.not_in(used)))


def _places() -> Callable[[Path], Path]:
    """Gives one key to a file, through whichever parent, child or linked folder it was reached."""
    real = cache(Path.resolve)
    return lambda file: real(file.parent) / file.name
