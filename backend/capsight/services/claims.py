"""A worker's hold on a job, and the check that keeps one who lost it from storing anything."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from capsight.core.errors import CancelledError
from capsight.core.words import JobKind, JobState
from capsight.db.tables import Job
from capsight.services.clock import database_time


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

    def job(self, session: Session) -> Job:
        """In a write, nobody can take the job away between this and the commit."""
        if job := session.scalar(select(Job).where(self.holds())):
            return job
        raise CancelledError("The job was taken from this worker.")


_CURRENT: ContextVar[Claim | None] = ContextVar("claim", default=None)


@contextmanager
def working_under(held: Claim) -> Iterator[None]:
    former = _CURRENT.set(held)
    try:
        yield
    finally:
        _CURRENT.reset(former)


def current_claim() -> Claim | None:
    """None outside a job, as on the command line."""
    return _CURRENT.get()


def check_claim(session: Session) -> None:
    """Raise, in a job whose claim is lost."""
    if held := current_claim():
        held.job(session)


def conclude(session: Session) -> None:
    """Call this in the write that stores a job's result. Outside a job it does nothing.

    The job ends in the same commit, so it has one result however often it is tried. If the claim
    is lost, this raises and the write is rolled back.
    """
    if held := current_claim():
        job = held.job(session)
        job.state, job.worker, job.finished_at = JobState.DONE, None, database_time(session)
