"""Undoing an import. The files themselves are never touched."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import bindparam, delete, select

from capsight.core.errors import ConflictError, NotFoundError
from capsight.db.tables import (
    AnnotationFile,
    BlindAct,
    Decision,
    Image,
    ImageChange,
    Lease,
    SessionImage,
)
from capsight.services.home import Home
from capsight.services.importing.images import drop_empty_folders
from capsight.services.importing.labels import drop_unused_labels
from capsight.services.importing.run import one_at_a_time
from capsight.services.importing.sources import located
from capsight.services.projects import find_project, images_of


@dataclass(frozen=True)
class RemoveReport:
    images: int
    files: list[str]
    labels: list[str]
    """Those that only the removed files had."""


def remove_paths(home: Home, project: str, paths: Sequence[Path]) -> RemoveReport:
    """Take out every image and file that was imported at or under `paths`: all, or none."""
    roots = [located(path) for path in paths]
    with one_at_a_time(home), home.db.write() as session:
        row = find_project(session, project)
        images = {
            image.id: path
            for image, path in images_of(session, row)
            if any(map(path.is_relative_to, roots))
        }
        files = [
            file
            for file in session.scalars(select(AnnotationFile).filter_by(project_id=row.id))
            if any(map(Path(file.path).is_relative_to, roots))
        ]
        going = [*images.values(), *(Path(file.path) for file in files)]
        for root in roots:
            if not any(path.is_relative_to(root) for path in going):
                raise nothing_under(root, project)
        decided = session.scalars(select(Decision.image_id).filter_by(project_id=row.id))
        blind = session.scalars(
            select(SessionImage.image_id)
            .join(Lease, Lease.item_id == SessionImage.id)
            .join(BlindAct)
            .distinct()
        )
        if kept := sorted(images.keys() & {*decided, *blind}):
            raise ConflictError(
                f"Nothing was removed: people have made decisions on {len(kept):,} of these "
                f"images, such as {images[kept[0]]}, and decisions are never dropped. Name only "
                "the other images; if the folder moved, run `capsight relink`."
            )
        if images:
            by_id = delete(Image).where(Image.id == bindparam("image"))
            session.connection().execute(by_id, [{"image": image_id} for image_id in images])
        for file in files:
            session.delete(file)
        session.add(ImageChange(project_id=row.id))
        session.flush()
        drop_empty_folders(session, row)
        labels = drop_unused_labels(session, row, {id_ for f in files for id_ in f.label_ids})
        return RemoveReport(len(images), [file.path for file in files], labels)


def nothing_under(root: Path, project: str) -> NotFoundError:
    return NotFoundError(
        f'Nothing in "{project}" was imported from {root}. '
        f"`capsight info {project}` lists its folders and files."
    )
