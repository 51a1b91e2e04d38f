"""Following a folder that was moved or renamed."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select, update

from capsight.core.errors import ConflictError, InputError
from capsight.core.progress import Progress, silent
from capsight.db.tables import AnnotationFile, Image
from capsight.formats.images import ImageFacts
from capsight.services.home import Home
from capsight.services.image_files import inspected, is_untouched, shows_the_same
from capsight.services.importing.images import (
    drop_empty_folders,
    folder_id,
    refresh,
)
from capsight.services.importing.removing import nothing_under
from capsight.services.importing.run import one_at_a_time
from capsight.services.importing.sources import located
from capsight.services.projects import find_project, images_of


@dataclass(frozen=True)
class RelinkReport:
    images: int
    files: int
    changed: list[str]
    """Images whose file differs in the new place."""
    left: list[str]
    """Images that keep their old path, as the new place has no readable file for them."""


def relink_folder(
    home: Home, project: str, old: Path, new: Path, *, progress: Progress = silent
) -> RelinkReport:
    """Look under `new` for all that was imported under `old`. Boxes, decisions and rounds stay."""
    old, new = located(old), located(new)
    if not new.is_dir():
        raise InputError(f"{new} is not a folder. Give the folder in which the files are now.")
    with one_at_a_time(home):
        with home.db.read() as session:
            row = find_project(session, project)
            images = images_of(session, row)
            files = session.scalars(select(AnnotationFile).filter_by(project_id=row.id)).all()
        stored = [*(path for _, path in images), *(Path(file.path) for file in files)]
        targets = {p: new / p.relative_to(old) for p in stored if p.is_relative_to(old)}
        if not targets:
            raise nothing_under(old, project)
        if taken := sorted(set(targets.values()) & (set(stored) - targets.keys())):
            raise ConflictError(
                f'{taken[0]} is already in "{project}". Take the second copy out with '
                "`capsight remove`, then relink."
            )
        moving = {path: image for image, path in images if path in targets}
        due = [targets[p] for p, image in moving.items() if not is_untouched(image, targets[p])]
        found = dict(inspected(due, progress))
        same = sum(_same_picture(image, found.get(targets[p])) for p, image in moving.items())
        if 2 * same < len(moving):
            raise InputError(
                f"Only {same:,} of the {len(moving):,} images from {old} are in {new}. "
                "Give the folder that has them, under the same names."
            )

        changed, left = [], []
        with home.db.write() as session:
            folders: dict[Path, int] = {}
            for path, image in moving.items():
                facts = found.get(targets[path])
                if isinstance(facts, InputError):
                    left.append(str(path))
                    continue
                source = path.parents[len(Path(image.path).parts) - 1]
                root = new / source.relative_to(old) if source.is_relative_to(old) else new
                if root not in folders:
                    folders[root] = folder_id(session, row, root)
                place = {
                    "folder_id": folders[root],
                    "path": targets[path].relative_to(root).as_posix(),
                }
                session.execute(update(Image).filter_by(id=image.id).values(place))
                if facts and refresh(session, image, facts):
                    changed.append(str(targets[path]))
            followed = [
                f for f in files if Path(f.path) in targets and targets[Path(f.path)].exists()
            ]
            for file in followed:
                target = str(targets[Path(file.path)])
                session.execute(update(AnnotationFile).filter_by(id=file.id).values(path=target))
            drop_empty_folders(session, row)
    return RelinkReport(len(moving) - len(left), len(followed), changed, left)


def _same_picture(image: Image, now: ImageFacts | InputError | None) -> bool:
    """`now` is none for a file whose size and time are as they were."""
    if not isinstance(now, ImageFacts):
        return now is None
    return shows_the_same(image, now)
