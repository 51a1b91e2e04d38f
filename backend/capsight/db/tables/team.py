"""People, their decisions and the jobs that they start."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from capsight.core.annotations import DecisionKind
from capsight.core.words import JobState
from capsight.db.tables.base import Base, now, owned_by


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    admin: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Administers the server, and counts as an owner of every project."""
    disabled: Mapped[bool] = mapped_column(default=False, server_default=false())
    password_hash: Mapped[str | None]


class Token(Base):
    """A link, a session or an API token. Only the secret's hash is stored."""

    __tablename__ = "tokens"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = owned_by("users")
    purpose: Mapped[str]
    expires_at: Mapped[datetime]
    name: Mapped[str | None]
    """What its holder calls an API token."""


class Decision(Base):
    """An entry of the append-only log. `capsight.core.annotations.Act` explains the fields."""

    __tablename__ = "decisions"
    __table_args__ = (
        UniqueConstraint("project_id", "key"),
        Index(None, "project_id", "id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    key: Mapped[str]
    """Chosen by the client, so that a request which is sent again counts once."""
    image_id: Mapped[int] = mapped_column(ForeignKey("images.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[DecisionKind]
    before_label_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))
    before_box: Mapped[list[float] | None]
    after_label_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))
    after_box: Mapped[list[float] | None]
    label_ids: Mapped[list[int]] = mapped_column(default=list)
    undoes_id: Mapped[int | None] = mapped_column(ForeignKey("decisions.id"), unique=True)
    """For an undo: the decision that no longer counts. An undo cannot itself be undone."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects")
    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]] = mapped_column(default=dict)
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED, index=True)
    worker: Mapped[str | None]
    """Who holds it, while it is running."""
    attempts: Mapped[int] = mapped_column(default=0)
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    stage: Mapped[str] = mapped_column(default="")
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    heartbeat_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
