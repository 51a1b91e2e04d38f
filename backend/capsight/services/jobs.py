"""The jobs table, which alone says what is to be done and who is doing it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from capsight.core.errors import NotFoundError
from capsight.core.words import JobKind, JobState
from capsight.db.database import BUSY_SECONDS
from capsight.db.tables import Job, Project, Round
from capsight.db.tables.base import now
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.views import JobView

MOST_ATTEMPTS = 3
SILENCE = timedelta(seconds=1.5 * BUSY_SECONDS)
"""A worker counts as dead after this long. A locked database can delay a live one's heartbeat."""


@dataclass(frozen=True)
class Claim:
    """One attempt at a job. Once the job is taken away, nothing done under it is recorded."""

    job_id: int
    project_name: str
    worker: str
    attempt: int
    kind: JobKind = JobKind.TRAIN
    arguments: Mapping[str, Any] = field(default_factory=dict)

    def holds(self) -> ColumnElement[bool]:
        return (
            (Job.id == self.job_id) & (Job.worker == self.worker) & (Job.attempts == self.attempt)
        )


def start_job(
    home: Home,
    project_name: str,
    kind: JobKind = JobKind.TRAIN,
    arguments: Mapping[str, Any] | None = None,
) -> JobView:
    """Queue a job, or return the very same one if that is queued or running.

    `arguments` are plain JSON. The job's body gets them as keywords.
    """
    arguments = dict(arguments or {})
    with home.db.write() as session:
        project = find_project(session, project_name)
        active = Job.state.in_([JobState.QUEUED, JobState.RUNNING])
        alike = session.scalars(
            select(Job).filter_by(project_id=project.id, kind=kind).where(active)
        )
        job = next((job for job in alike.all() if job.arguments == arguments), None)
        if job is None:
            job = Job(project_id=project.id, kind=kind, arguments=arguments)
            session.add(job)
            session.flush()
        return JobView.model_validate(job)


def get_job(home: Home, project_name: str, job_id: int) -> JobView:
    with home.db.read() as session:
        return JobView.model_validate(_find(session, project_name, job_id))


def latest_job(session: Session, project: Project) -> JobView | None:
    newest = select(Job).filter_by(project_id=project.id).order_by(Job.id.desc()).limit(1)
    job = session.scalar(newest)
    return JobView.model_validate(job) if job else None


def cancel_job(home: Home, project_name: str, job_id: int) -> JobView:
    """End a queued job, or ask a running one to stop."""
    with home.db.write() as session:
        job = _find(session, project_name, job_id)
        if job.finished_at is None:
            job.cancel_requested = True
        if job.state is JobState.QUEUED:
            _end(session, job, JobState.CANCELLED)
        return JobView.model_validate(job)


def any_waiting(home: Home) -> bool:
    waiting = select(Job.id).where((Job.state == JobState.QUEUED) | _silent()).limit(1)
    with home.db.read() as session:
        return session.scalar(waiting) is not None


def claim(home: Home, worker: str, job_id: int | None = None) -> Claim | None:
    """Take the oldest waiting job, or the one named. A job whose worker fell silent is waiting."""
    queued = Job.state == JobState.QUEUED
    if not any_waiting(home):  # Idle workers should not take the write lock.
        return None
    with home.db.write() as session:
        _take_back(session, _silent(), counts=True)
        wanted = queued if job_id is None else queued & (Job.id == job_id)
        job = session.scalar(select(Job).where(wanted).order_by(Job.id).limit(1).with_for_update())
        if job is None:
            return None
        job.state, job.worker, job.heartbeat_at = JobState.RUNNING, worker, now()
        job.attempts += 1
        name = session.get_one(Project, job.project_id).name
        return Claim(job.id, name, worker, job.attempts, JobKind(job.kind), job.arguments)


def heartbeat(home: Home, held: Claim, stage: str, done: int, total: int) -> bool:
    """Record progress. Returns whether to go on: not if the job was cancelled or taken away."""
    with home.db.write() as session:
        beat = update(Job).where(held.holds())
        beat = beat.values(heartbeat_at=now(), stage=stage, done=done, total=total)
        return session.scalar(beat.returning(Job.cancel_requested)) is False


def finish(home: Home, held: Claim, state: JobState, error: str | None = None) -> None:
    with home.db.write() as session:
        if job := session.scalar(select(Job).where(held.holds()).with_for_update()):
            _end(session, job, state, error)


def take_back(home: Home, worker_prefix: str, *, counts: bool) -> None:
    """Queue again the jobs of workers that are known to be gone, without waiting for `SILENCE`.

    `counts` says whether the attempt is used up: it is not when the worker was told to stop.
    """
    with home.db.write() as session:
        _take_back(session, Job.worker.startswith(worker_prefix, autoescape=True), counts=counts)


def _silent() -> ColumnElement[bool]:
    return (Job.state == JobState.RUNNING) & (Job.heartbeat_at < now() - SILENCE)


def _take_back(session: Session, which: ColumnElement[bool], *, counts: bool) -> None:
    for job in session.scalars(select(Job).where(which).with_for_update()).all():
        if not counts:
            job.attempts -= 1
        if job.cancel_requested:
            _end(session, job, JobState.CANCELLED)
        elif job.attempts >= MOST_ATTEMPTS:
            reason = (
                f"The worker died {job.attempts} times during this job, most likely for lack of "
                "memory. Close other programs and press Update again; finished work is kept."
            )
            _end(session, job, JobState.FAILED, reason)
        else:
            job.state, job.worker = JobState.QUEUED, None
            job.stage, job.done, job.total = "", 0, 0


def _end(session: Session, job: Job, state: JobState, error: str | None = None) -> None:
    if session.scalar(select(Round.id).filter_by(job_id=job.id)) is not None:
        state, error = JobState.DONE, None  # Whatever happened afterwards, its round is there.
    job.state, job.error, job.worker, job.finished_at = state, error, None, now()


def _find(session: Session, project_name: str, job_id: int) -> Job:
    project = find_project(session, project_name)
    job = session.get(Job, job_id)
    if job is None or job.project_id != project.id:
        raise NotFoundError(f'"{project.name}" has no job {job_id}.')
    return job
