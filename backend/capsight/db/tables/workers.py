"""Who is working, and on which part of a job. Every time here is by the database's clock."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from capsight.core.words import JobState
from capsight.db.tables.base import Base, owned_by


class Worker(Base):
    """One place for a job: a GPU, or a worker's CPU."""

    __tablename__ = "workers"

    place: Mapped[str] = mapped_column(primary_key=True)
    """The GPU's own id, so that it has one worker whatever container that is in."""
    name: Mapped[str]
    host: Mapped[str]
    device: Mapped[str]
    home: Mapped[str]
    sees_home: Mapped[bool]
    unreadable: Mapped[list[str]] = mapped_column(JSON)
    seen_at: Mapped[datetime]


class HomeMark(Base):
    """A random word that the server also wrote into the home. There is one row."""

    __tablename__ = "home_marks"

    word: Mapped[str] = mapped_column(primary_key=True)
    host: Mapped[str]
    home: Mapped[str]


class WorkLease(Base):
    """The right to do something that only one process may do at a time."""

    __tablename__ = "work_leases"

    purpose: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    heartbeat_at: Mapped[datetime]


class Shard(Base):
    """A part of a running job that any worker may do."""

    __tablename__ = "shards"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = owned_by("jobs")
    task: Mapped[dict[str, Any]]
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED)
    worker: Mapped[str | None]
    done: Mapped[int] = mapped_column(default=0)
