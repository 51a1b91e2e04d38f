"""The import itself: images first, then each file of captions or boxes in one transaction."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from sqlalchemy import delete, exists, select, update

from capsight.core.errors import InputError, writing_to
from capsight.core.progress import Progress, silent, tracked
from capsight.core.words import Split
from capsight.db.tables import AnnotationFile, Caption, CheckedImage, Image, ImageChange, Project
from capsight.formats.listing import Notes
from capsight.services.home import Home
from capsight.services.importing import doubts
from capsight.services.importing.images import store_images
from capsight.services.importing.labels import (
    ensure_labels,
    known_labels,
    restore_removed,
    tidy_labels,
)
from capsight.services.importing.listings import store_listing
from capsight.services.importing.matching import Matcher
from capsight.services.importing.report import FileReport, ImportReport, listed_notes
from capsight.services.importing.sources import (
    SKIPPED,
    ListingFile,
    Sources,
    gather,
    read_listing,
)
from capsight.services.projects import images_of, labels_of

PROJECT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


def import_paths(
    home: Home,
    project: str,
    paths: Sequence[Path],
    *,
    split: Split | None = None,
    labels: Sequence[str] | None = None,
    within: Sequence[Path] | None = None,
    progress: Progress = silent,
) -> ImportReport:
    """Import any mix of images, folders and COCO files, making the project if need be.

    `split` is for the given images or, if there are none, for those that the given files list.
    Without it, new images are for training and known ones stay where they are. `labels` are
    added to the project, and are the only categories that are taken from the given box files.
    With `within`, no file is read that lies outside those folders, wherever links lead.

    Raises, with nothing changed, if a path does not exist or if nothing can be imported.
    """
    check_project_name(project)
    only = None if labels is None else tidy_labels(labels)
    notes = Notes()
    sources = gather(paths, home.path, notes, progress, within)
    if not sources.images and not sources.files:
        raise _nothing_imported(sources, notes)

    with one_at_a_time(home):
        with home.db.write() as session:
            row = session.scalar(select(Project).filter_by(name=project))
            is_new = row is None
            if row is None:
                session.add(row := Project(name=project))
                session.flush()
            labels_before = {label.id for label in labels_of(session, row)}
        stored = store_images(home, row, sources.images, split or Split.TRAIN, notes, progress)
        if not stored.ids and not sources.files:
            if is_new:
                with home.db.write() as session:
                    session.execute(delete(Project).filter_by(id=row.id))
            raise _nothing_imported(sources, notes)

        files, listed = _store_files(home, row, sources, stored.ids, only, progress)
        moved = _move(home, row, stored.ids if sources.images else listed, split, notes)
        with home.db.write() as session:
            named = ensure_labels(session, row, only or [])
            for label in named.values():
                label.declared = True
            restore_removed(session, row, (label.id for label in named.values()))
            categories = {name for file in sources.files.values() for name in file.listing.labels}
            boxed = known_labels(session, row, sorted(categories)).values()
            unknown = [name for name, label in named.items() if label not in boxed]
            added = [new.name for new in labels_of(session, row) if new.id not in labels_before]
            images = images_of(session, row)

    doubts.note_changes(images, paths, stored, notes)
    doubts.note_leaks(images, sources, stored.added if split is None else [], notes)
    doubts.note_unknown_labels(unknown, sources, notes)

    unchanged = len(stored.ids) - len(stored.added) - len(stored.changed)
    counts = (len(stored.added), len(stored.changed), unchanged, moved)
    return ImportReport(project, *counts, added, files, listed_notes(notes), sources.refused)


def check_project_name(project: str) -> None:
    if not PROJECT_NAME.fullmatch(project):
        raise InputError(
            f'"{project}" cannot name a project. The name comes before the paths. It has up to 64 '
            "letters (a to z), digits, dots, dashes and underscores, and starts with a letter or "
            "digit."
        )


@contextmanager
def one_at_a_time(home: Home) -> Iterator[None]:
    """Waits for any other import, relinking or removal in this home."""
    with writing_to(home.path):
        held = FileLock(home.path / "import.lock").acquire()
    with held:
        yield


def _nothing_imported(sources: Sources, notes: Notes) -> InputError:
    causes = [*sources.refused, *notes.about.get(SKIPPED, [])[:5]]
    return InputError(
        "\n".join(causes) or "Give at least one image, folder or COCO file to import."
    )


def _store_files(
    home: Home,
    project: Project,
    sources: Sources,
    given: Collection[int],
    only: Sequence[str] | None,
    progress: Progress,
) -> tuple[list[FileReport], set[int]]:
    due = [(file, only) for file in sources.files.values()]
    if given:
        due = [*_waiting_files(home, project, sources), *due]
    if not due:
        return [], set()
    with home.db.read() as session:
        known = images_of(session, project)
    images = {image.id: image for image, _ in known}
    matcher = Matcher({image.id: path for image, path in known}, given)
    reports, listed = [], set()
    for file, wanted in tracked(due, "Storing captions and boxes", progress):
        with home.db.write() as session:
            report, image_ids = store_listing(session, project, file, images, matcher, wanted)
        listed |= image_ids
        if report.changed or file.path in sources.files:
            reports.append(report)
    return reports, listed


def _waiting_files(
    home: Home, project: Project, sources: Sources
) -> list[tuple[ListingFile, Sequence[str] | None]]:
    """Files that were imported before any of their images, with the labels taken from each."""
    query = select(AnnotationFile).filter_by(project_id=project.id).order_by(AnnotationFile.id)
    for table in (Caption, CheckedImage):
        query = query.where(~exists().where(table.file_id == AnnotationFile.id))
    with home.db.read() as session:
        records = [r for r in session.scalars(query) if Path(r.path) not in sources.files]
    waiting: list[tuple[ListingFile, Sequence[str] | None]] = []
    for record in records:
        with suppress(InputError):  # It has gone or changed since, and this command did not ask.
            if (file := read_listing(Path(record.path))).digest == record.digest:
                with home.db.read() as session:
                    known = known_labels(session, project, file.listing.labels, record)
                taken = [name for name, label in known.items() if label.id in record.label_ids]
                waiting.append((file, taken))
    return waiting


def _move(
    home: Home, project: Project, ids: Collection[int], split: Split | None, notes: Notes
) -> int:
    if split is None:
        return 0
    with home.db.write() as session:
        others = select(Image.id, Image.path).where(
            Image.project_id == project.id, Image.split != split
        )
        moving = {id_: path for id_, path in session.execute(others) if id_ in ids}
        if moving:
            session.execute(update(Image), [{"id": id_, "split": split} for id_ in moving])
            session.add(ImageChange(project_id=project.id))
    if split is Split.TEST and project.current_round is not None:
        for path in moving.values():
            notes.add(
                "Moved images to test that the current round may have learned from. "
                "For a fair score, train with --from-scratch",
                path,
            )
    return len(moving)
