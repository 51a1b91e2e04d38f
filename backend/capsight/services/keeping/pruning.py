"""Freeing disk space: old rounds when asked, and whatever nothing kept needs."""

import os
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import select

from capsight.core.errors import InputError, StorageError, writing_to
from capsight.core.progress import Progress, silent
from capsight.db.tables import Project
from capsight.services.home import Environment, Home
from capsight.services.keeping.activity import any_busy
from capsight.services.keeping.contents import ROUNDS, WAITING, in_turn
from capsight.services.keeping.leftovers import Heap, Leftover, heaps
from capsight.services.keeping.old_rounds import dispensable_files, empty, give_up, old_rounds
from capsight.services.keeping.results import count_results
from capsight.services.projects import find_project

GRACE = timedelta(hours=1)
"""Files this young may be those of a `capsight predict` that is running."""
UNASKED_GRACE = timedelta(days=7)
"""Nobody is watching, so a training that was stopped has this long to go on where it was."""

_LOOK_SECONDS = 0.2


class PrunedRoundReport(BaseModel):
    project: str
    number: int
    bytes: int
    rows: int


class Freed(BaseModel):
    files: int = 0
    bytes: int = 0


class PruneReport(BaseModel):
    dry_run: bool
    bytes: int = 0
    """Of all files, the rounds' among them."""
    rounds: list[PrunedRoundReport] = []
    leftovers: dict[Leftover, Freed] = {}
    notes: list[str] = []
    """What was left alone, and why."""


def prune(
    home: Home,
    keep: int | None = None,
    project_name: str | None = None,
    *,
    dry_run: bool = False,
    grace: timedelta = GRACE,
    progress: Progress = silent,
) -> PruneReport:
    """Without `keep`, no round is given up. `project_name` narrows which rounds are."""
    if keep is not None and keep < 1:
        raise InputError("Keep at least one round.")
    report, going = PruneReport(dry_run=dry_run), set[int]()
    with in_turn(home.path, progress):
        with home.db.read() as session:
            projects = session.scalars(select(Project).order_by(Project.name)).all()
            chosen = projects if project_name is None else [find_project(session, project_name)]
        try:
            for project in chosen:
                going |= _prune_rounds(home, project, keep, report, progress)
        except StorageError:  # The disk may be too full to record it, and the caches need no room.
            _sweep(home, going, grace, report, progress)
            if not report.leftovers:
                raise
            report.notes.append("There was no room to prune the rounds. Prune again.")
        else:
            # A database without projects may stand in for one that was lost, and knows no folder.
            if projects:
                _sweep(home, going, grace, report, progress)
    report.bytes = sum(one.bytes for one in report.rounds)
    report.bytes += sum(one.bytes for one in report.leftovers.values())
    return report


def keep_few_rounds(home: Home, progress: Progress) -> bool:
    """A chore: prune when a project has more rounds than `CAPSIGHT_KEEP_ROUNDS`, if that is set."""
    if (setting := Environment().keep_rounds) is None:
        return False
    if not setting.isdecimal() or (keep := int(setting)) < 1:
        raise InputError(f'CAPSIGHT_KEEP_ROUNDS is "{setting}". Make it 1 or more, or unset it.')
    with home.db.read() as session:
        if not any(
            old_rounds(session, one, keep) for one in session.scalars(select(Project)).all()
        ):
            return False

    def impatiently(stage: str, done: int, total: int) -> None:
        if stage == WAITING:
            raise _TakenError
        progress(stage, done, total)

    with suppress(_TakenError):
        return bool(prune(home, keep, grace=UNASKED_GRACE, progress=impatiently).rounds)
    return False


class _TakenError(Exception):
    """A backup is running, and other chores should not wait for it."""


def _prune_rounds(
    home: Home, project: Project, keep: int | None, report: PruneReport, progress: Progress
) -> set[int]:
    """Returns their ids."""
    rounds = give_up(home, project.id, keep, dry_run=report.dry_run)
    if rounds is None:
        report.notes.append(f'"{project.name}" has a job or a training, so its rounds stay.')
        return set()
    for one in rounds:
        size, rows = sum(dispensable_files(home, one).values()), count_results(home, one.id)
        if not report.dry_run:
            empty(home, one, progress)
        report.rounds.append(
            PrunedRoundReport(project=one.project, number=one.number, bytes=size, rows=rows)
        )
    return {one.id for one in rounds}


def _sweep(
    home: Home, going: set[int], grace: timedelta, report: PruneReport, progress: Progress
) -> None:
    for place in (home.path / ROUNDS, home.cache, *home.cache.glob("*")):
        if place.is_symlink():
            report.notes.append(f"{place} is a link. What is behind it stays, as it may be shared.")
    watch, young = _Watch(home, progress), 0
    try:
        watch.look()
        for heap in heaps(home, going):
            freed, newest = Freed(), 0.0
            for _, facts in heap.files():
                freed.files, freed.bytes = freed.files + 1, freed.bytes + facts.st_size
                newest = max(newest, facts.st_mtime)
                watch.look()
            if newest > (start := time.time() - grace.total_seconds()):
                young += freed.bytes
            elif report.dry_run:
                _add(report, heap.kind, freed.files, freed.bytes)
            elif freed.files:
                _delete(heap, start, watch, report)
    except _BusyError:
        report.notes.append("A training or another job is at work, so the caches stay for now.")
    if young:
        report.notes.append(
            f"{young / 1e6:,.1f} MB were written too recently to go, and may be in use."
        )


def _delete(heap: Heap, before: float, watch: "_Watch", report: PruneReport) -> None:
    with writing_to(heap.folder):
        for path, facts in heap.files():
            watch.look()
            if facts.st_mtime <= before:
                path.unlink(missing_ok=True)
                _add(report, heap.kind, 1, facts.st_size)
    if heap.kind is not Leftover.THUMBNAILS:  # The server may be about to write one.
        for folder, _, _ in os.walk(heap.folder, topdown=False):
            watch.look()
            with suppress(OSError):
                Path(folder).rmdir()


def _add(report: PruneReport, kind: Leftover, files: int, size: int) -> None:
    if files:
        freed = report.leftovers.setdefault(kind, Freed())
        freed.files, freed.bytes = freed.files + files, freed.bytes + size


class _BusyError(Exception):
    pass


class _Watch:
    """Ends the sweep when a job starts: sooner than that job can have chosen files to read."""

    def __init__(self, home: Home, progress: Progress) -> None:
        self._home, self._progress, self._due = home, progress, 0.0

    def look(self) -> None:
        if time.monotonic() >= self._due:
            self._progress("Clearing caches", 0, 1)
            if any_busy(self._home):
                raise _BusyError
            self._due = time.monotonic() + _LOOK_SECONDS
