"""The jobs table, which alone says what is to be done and who is doing it.

A project runs one job at a time, in the order of their starting.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, NotFoundError
from capsight.core.words import JobKind, JobState
from capsight.db.tables import Folder, Job, Project, Round, Shard
from capsight.services import leases, workforce
from capsight.services.claims import Claim as Claim
from capsight.services.claims import current_claim
from capsight.services.clock import database_time
from capsight.services.home import Home
from capsight.services.leases import SILENCE as SILENCE
from capsight.services.lifelines import has_died
from capsight.services.projects import find_project
from capsight.services.views import JobView

MOST_ATTEMPTS = 3
LEARNING = (JobKind.TRAIN, JobKind.TUNE)
"""The kinds that need every image of their project."""

_ACTIVE = Job.state.in_([JobState.QUEUED, JobState.RUNNING])
_ANNOUNCERS: dict[Home, Callable[[int], None]] = {}


@contextmanager
def announcing(home: Home, announce: Callable[[int], None]) -> Iterator[None]:
    """Inside the block, `announce` is given the id of each job started on `home`, once stored."""
    _ANNOUNCERS[home] = announce
    try:
        yield
    finally:
        _ANNOUNCERS.pop(home, None)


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
        alike = select(Job).filter_by(project_id=project.id, kind=kind).where(_ACTIVE)
        job = next(
            (job for job in session.scalars(alike).all() if job.arguments == arguments), None
        )
        if job is None:
            time = database_time(session)
            job = Job(project_id=project.id, kind=kind, arguments=arguments, created_at=time)
            session.add(job)
            session.flush()
        shown = _shown(session, job)
    if shown.state is JobState.QUEUED and (announce := _ANNOUNCERS.get(home)):
        announce(shown.id)
    return shown


def get_job(home: Home, project_name: str, job_id: int) -> JobView:
    with home.db.read() as session:
        return _shown(session, _find(session, project_name, job_id))


def latest_job(session: Session, project: Project) -> JobView | None:
    newest = select(Job).filter_by(project_id=project.id).order_by(Job.id.desc()).limit(1)
    job = session.scalar(newest)
    return _shown(session, job) if job else None


def cancel_job(home: Home, project_name: str, job_id: int) -> JobView:
    """End a job that nobody is doing, or ask its worker to stop."""
    with home.db.write() as session:
        job = _find(session, project_name, job_id)
        if job.finished_at is None:
            job.cancel_requested = True
            _drop_shards(session, job)
        if job.state is JobState.QUEUED or _is_abandoned(session, job):
            _end(session, job, JobState.CANCELLED)
        return _shown(session, job)


def waiting(home: Home) -> list[Job]:
    """The jobs that could start now, oldest first."""
    with home.db.read() as session:
        return _startable(session)


def claim(home: Home, worker: str, job_id: int | None = None) -> Claim | None:
    """Take the job named, or else the oldest waiting one, which may be a dead worker's."""
    if job_id is None:
        reclaim(home)
    with home.db.write() as session:
        job = next((job for job in _startable(session) if job_id in (None, job.id)), None)
        if job is None:
            return None
        job.state, job.worker, job.heartbeat_at = JobState.RUNNING, worker, database_time(session)
        job.attempts += 1
        name = session.get_one(Project, job.project_id).name
        return Claim(job.id, name, worker, job.attempts, JobKind(job.kind), job.arguments)


def heartbeat(home: Home, held: Claim, stage: str, done: int, total: int) -> bool:
    """Record progress. Returns whether to go on: not if the job was cancelled or taken away."""
    with home.db.write(serial=False) as session:
        beat = update(Job).where(held.holds())
        beat = beat.values(heartbeat_at=database_time(session), stage=stage, done=done, total=total)
        return session.scalar(beat.returning(Job.cancel_requested)) is False


def finish(home: Home, held: Claim, state: JobState, error: str | None = None) -> None:
    with home.db.write() as session:
        if job := session.scalar(select(Job).where(held.holds())):
            _end(session, job, state, error)


def reclaim(home: Home, *, by_silence: bool = True) -> None:
    """Queue again the jobs of dead workers.

    Just after an outage every worker has been silent, so only a certain death should count.
    """

    def orphans(session: Session) -> list[Job]:
        running = session.scalars(select(Job).filter_by(state=JobState.RUNNING)).all()
        if by_silence:
            return [job for job in running if _is_abandoned(session, job)]
        return [job for job in running if has_died(job.worker or "")]

    with home.db.read() as session:  # Idle workers should not take the write lock.
        if not orphans(session):
            return
    with home.db.write() as session:
        _take_back(session, orphans(session), counts=True)


def take_back(home: Home, worker_prefix: str, *, counts: bool) -> None:
    """Queue again the jobs of workers that are known to be gone, without waiting for `SILENCE`.

    `counts` says whether the attempt is used up: it is not when the worker was told to stop.
    """
    theirs = select(Job).where(_ACTIVE, Job.worker.startswith(worker_prefix, autoescape=True))
    with home.db.write() as session:
        _take_back(session, session.scalars(theirs).all(), counts=counts)


@contextmanager
def alone(home: Home, project_id: int, name: str) -> Iterator[None]:
    """Refuse to start while anything else trains the project, and keep its jobs waiting."""
    if current_claim():  # It could be claimed only because nothing else was.
        yield
        return

    def has_a_job(session: Session) -> bool:
        running = select(Job).filter_by(project_id=project_id, state=JobState.RUNNING)
        found = session.scalars(running.where(Job.kind.in_(LEARNING))).all()
        return not all(_is_abandoned(session, job) for job in found)

    with leases.leased(home, _training(project_id), unless=has_a_job) as mine:
        if not mine:
            raise ConflictError(
                f'"{name}" is being trained already. Let that finish or stop it, then try again.'
            )
        yield


def is_trained_by_command(session: Session, project_id: int) -> bool:
    return leases.holder(session, _training(project_id)) is not None


def _training(project_id: int) -> str:
    return f"training-{project_id}"


def _startable(session: Session) -> list[Job]:
    active = session.scalars(select(Job).where(_ACTIVE).order_by(Job.id)).all()
    taken = {job.project_id for job in active if job.state is JobState.RUNNING}
    found = []
    for job in active:
        if job.project_id not in taken and not is_trained_by_command(session, job.project_id):
            found.append(job)
        taken.add(job.project_id)
    return found


def _is_abandoned(session: Session, job: Job) -> bool:
    return job.worker is not None and leases.is_gone(session, job.worker, job.heartbeat_at)


def _shown(session: Session, job: Job) -> JobView:
    view = JobView.model_validate(job)
    if job.state is JobState.QUEUED or _is_abandoned(session, job):
        return view.model_copy(update={"waiting": _hindrance(session, job)})
    return view


def _hindrance(session: Session, job: Job) -> str:
    workers = [worker for worker in workforce.alive(session) if worker.sees_home]
    if not workers:
        return "No worker is running"
    if is_trained_by_command(session, job.project_id):
        return "Waiting for capsight train"
    folders = set(session.scalars(select(Folder.path).filter_by(project_id=job.project_id)))
    if job.kind in LEARNING and all(folders.intersection(one.unreadable) for one in workers):
        return "No worker can read the images"
    return "Waiting for a worker"


def _take_back(session: Session, orphans: Sequence[Job], *, counts: bool) -> None:
    for job in orphans:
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
            _drop_shards(session, job)
            job.state, job.worker = JobState.QUEUED, None
            job.stage, job.done, job.total = "", 0, 0


def _end(session: Session, job: Job, state: JobState, error: str | None = None) -> None:
    _drop_shards(session, job)
    if session.scalar(select(Round.id).filter_by(job_id=job.id)) is not None:
        state, error = JobState.DONE, None  # Whatever happened afterwards, its round is there.
    job.state, job.error, job.worker, job.finished_at = state, error, None, database_time(session)


def _drop_shards(session: Session, job: Job) -> None:
    session.execute(delete(Shard).filter_by(job_id=job.id))


def _find(session: Session, project_name: str, job_id: int) -> Job:
    project = find_project(session, project_name)
    job = session.get(Job, job_id)
    if job is None or job.project_id != project.id:
        raise NotFoundError(f'"{project.name}" has no job {job_id}.')
    return job
