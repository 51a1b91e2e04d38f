"""Importing from the server's disks for an administrator who is not at them, as a job."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from sqlalchemy import select

from capsight.core.errors import ForbiddenError, InputError, NotFoundError
from capsight.core.progress import Progress
from capsight.core.words import JobKind, Split
from capsight.db.tables import Job, Project
from capsight.services import jobs
from capsight.services.home import Home
from capsight.services.importing import ImportReport, Note, import_paths
from capsight.services.importing.labels import tidy_labels
from capsight.services.importing.run import check_project_name
from capsight.services.importing.sources import is_within
from capsight.services.views import JobView, View

EXAMPLES = 20
"""How many of the files that a note is about are kept with the job."""


class JobAccount(View):
    project: str
    job: JobView
    error: str | None
    """With whole paths, which the job's own lacks."""
    report: ImportReport | None
    """Of an import that is done."""


def roots_in(setting: str) -> list[Path]:
    """From a list like PATH."""
    return [Path(os.path.realpath(part)) for part in setting.split(os.pathsep) if part.strip()]


def start(
    home: Home,
    project: str,
    paths: Sequence[str],
    roots: Sequence[Path],
    split: Split | None = None,
    labels: Sequence[str] | None = None,
) -> JobAccount:
    """The job carries the roots, since a worker elsewhere may have other settings."""
    if not roots:
        raise ForbiddenError(
            "This server has no folders to import from. Start it with CAPSIGHT_IMPORT_ROOTS set "
            "to them, or run `capsight import` on it."
        )
    check_project_name(project)
    for path in paths:
        if "\0" in path or not Path(path).is_absolute() or not is_within(Path(path), roots):
            raise ForbiddenError(
                f"{path} is not in a folder that this server imports from, or is a link out of "
                f"one. Give a whole path under: {', '.join(map(str, roots))}"
            )
        if not os.path.exists(path):  # noqa: PTH110 (`Path.exists` raises without permission)
            raise InputError(f"{path} does not exist. Check the path.")
    arguments = {
        "paths": list(paths),
        "roots": [str(root) for root in roots],
        "split": split,
        "labels": None if labels is None else tidy_labels(labels),
    }
    with home.db.write() as session:
        if session.scalar(select(Project.id).filter_by(name=project)) is None:
            session.add(Project(name=project))
    return account_of(home, jobs.start_job(home, project, JobKind.IMPORT, arguments).id)


def run(
    home: Home,
    project: str,
    *,
    job_id: int,
    progress: Progress,
    paths: Sequence[str],
    roots: Sequence[str],
    split: str | None,
    labels: Sequence[str] | None,
    report: object = None,
) -> None:
    """The job's body. An earlier attempt that got as far as its `report` has left nothing to do."""
    if report is not None:
        return
    made = import_paths(
        home,
        project,
        [Path(path) for path in paths],
        split=Split(split) if split else None,
        labels=labels,
        within=[Path(root) for root in roots],
        progress=progress,
    )
    files = [replace(file, notes=_brief(file.notes)) for file in made.files]
    kept = asdict(replace(made, files=files, notes=_brief(made.notes)))
    with home.db.write() as session:
        job = session.get_one(Job, job_id)
        job.arguments = {**job.arguments, "report": kept}


def account_of(home: Home, job_id: int) -> JobAccount:
    with home.db.read() as session:
        job = session.get(Job, job_id)
        if job is None:
            raise NotFoundError(f"There is no job {job_id}.")
        return JobAccount(
            project=session.get_one(Project, job.project_id).name,
            job=JobView.model_validate(job),
            error=job.error,
            report=job.arguments.get("report") if job.kind == JobKind.IMPORT else None,
        )


def _brief(notes: Sequence[Note]) -> list[Note]:
    return [replace(note, about=note.about[:EXAMPLES]) for note in notes]
