"""The shards table: which parts of a running job are free, taken and done.

A job's shards are deleted when it is cancelled, taken back or over, which stops whoever has one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from sqlalchemy import delete, select, update

from capsight.core.words import JobState
from capsight.db.tables import Job, Shard
from capsight.services.claims import Claim
from capsight.services.home import Home

Call = Callable[[Sequence[int]], None]
"""Tells other workers the ids of new shards."""

_CALL: ContextVar[Call | None] = ContextVar("call", default=None)


@contextmanager
def sharing(call: Call | None) -> Iterator[None]:
    """Jobs inside the block are split into shards, if there is a way to call for help."""
    former = _CALL.set(call)
    try:
        yield
    finally:
        _CALL.reset(former)


def call_for_help() -> Call | None:
    return _CALL.get()


def post(home: Home, held: Claim, tasks: Sequence[dict[str, Any]]) -> list[int]:
    """Replace the job's shards. The first is taken by the job's own worker."""
    shards = [Shard(job_id=held.job_id, task=task) for task in tasks]
    shards[0].state, shards[0].worker = JobState.RUNNING, held.worker
    with home.db.write() as session:
        held.job(session)
        session.execute(delete(Shard).filter_by(job_id=held.job_id))
        session.add_all(shards)
    return [shard.id for shard in shards]


def withdraw(home: Home, ids: Sequence[int]) -> None:
    with home.db.write() as session:
        session.execute(delete(Shard).where(Shard.id.in_(ids)))


def states(home: Home, ids: Sequence[int]) -> dict[int, tuple[JobState, int]]:
    """Each one's state and its count of finished items."""
    listed = select(Shard.id, Shard.state, Shard.done).where(Shard.id.in_(ids)).order_by(Shard.id)
    with home.db.read() as session:
        return {id_: (state, done) for id_, state, done in session.execute(listed)}


def on_offer(home: Home, but_parcel: str | None = None) -> dict[int, int]:
    """The free shards, each with its project's id."""
    free = select(Shard.id, Job.project_id).join(Job).where(Shard.state == JobState.QUEUED)
    if but_parcel:
        free = free.where(Shard.task["parcel"].as_string() != but_parcel)
    with home.db.read() as session:
        return {row.id: row.project_id for row in session.execute(free.order_by(Shard.id))}


def take(home: Home, worker: str, shard_id: int, state: JobState = JobState.QUEUED) -> Shard | None:
    """The shard, if it still has that state."""
    taking = update(Shard).filter_by(id=shard_id, state=state)
    taking = taking.values(state=JobState.RUNNING, worker=worker)
    with home.db.write(serial=False) as session:
        return session.scalar(taking.returning(Shard))


def record(
    home: Home, worker: str, shard_id: int, done: int, state: JobState = JobState.RUNNING
) -> bool:
    """Returns whether the shard is still the worker's."""
    own = update(Shard).filter_by(id=shard_id, worker=worker, state=JobState.RUNNING)
    with home.db.write(serial=False) as session:
        return session.scalar(own.values(done=done, state=state).returning(Shard.id)) is not None
