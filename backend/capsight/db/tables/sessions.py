"""Annotation sessions, the leases on their images, blind answers and mass undos."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class SessionTask(StrEnum):
    """What to do in each image."""

    BOX_EVERYTHING = "box_everything"
    CHECK_LABEL = "check_label"
    SETTLE_MISMATCHES = "settle_mismatches"


class Stage(StrEnum):
    """How far one image of a session has come."""

    OPEN = "open"
    DONE = "done"
    """One person finished it, and their work is in the log."""
    AGREED = "agreed"
    DISPUTED = "disputed"
    """Its answers wait for a reviewer."""
    SETTLED = "settled"


class LeaseState(StrEnum):
    HELD = "held"
    """It keeps others away only until it expires."""
    FINISHED = "finished"
    SKIPPED = "skipped"
    RETURNED = "returned"


class AnnotationSession(Base):
    __tablename__ = "annotation_sessions"
    __table_args__ = (UniqueConstraint("project_id", "key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    key: Mapped[str]
    """Chosen by the client, so that a request which is sent again counts once."""
    name: Mapped[str]
    task: Mapped[SessionTask]
    label_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id", ondelete="SET NULL"))
    instructions: Mapped[str]
    size: Mapped[int]
    """How many images it was made with."""
    people: Mapped[int]
    """How many answer an overlapped image."""
    batch_size: Mapped[int]
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    closed_at: Mapped[datetime | None]


class SessionImage(Base):
    __tablename__ = "session_images"
    __table_args__ = (
        UniqueConstraint("image_id", "session_id"),
        Index(None, "session_id", "stage", "id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    """Images are dealt in this order."""
    session_id: Mapped[int] = owned_by("annotation_sessions", index=False)
    image_id: Mapped[int] = owned_by("images", index=False)
    wanted: Mapped[int]
    """How many people answer it. More than one do so blind."""
    finished: Mapped[int] = mapped_column(default=0)
    stage: Mapped[Stage] = mapped_column(default=Stage.OPEN)
    start_id: Mapped[int | None]
    """Once an overlapped image is begun: its last decision then, or 0. Answers start there."""
    reason: Mapped[str | None]
    """Why a reviewer is needed. While the image is open, why one will be."""
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    taken_from_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """Whose answer entered the log."""


class Lease(Base):
    """One person's turn at one image. The row outlasts the turn, so late work finds its place."""

    __tablename__ = "leases"
    __table_args__ = (
        UniqueConstraint("item_id", "user_id"),
        Index(None, "session_id", "user_id", "batch"),
        Index(None, "state", "expires_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    session_id: Mapped[int] = owned_by("annotation_sessions", index=False)
    item_id: Mapped[int] = owned_by("session_images", index=False)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    batch: Mapped[int]
    """Counts this person's batches in the session."""
    state: Mapped[LeaseState]
    worked: Mapped[bool] = mapped_column(default=False)
    doubted: Mapped[bool] = mapped_column(default=False)
    """A mass undo covered this answer, so only a reviewer can let it into the log."""
    expires_at: Mapped[datetime]
    moved_at: Mapped[datetime]
    """When it was dealt, finished or skipped."""
    seconds: Mapped[float | None]
    """How long finishing it took, unless there was a break."""
    claims: Mapped[int | None]
    """What this answer and the others on the image claimed, counted for each pair."""
    upheld: Mapped[int | None]


class BlindAct(Base):
    """A decision on an overlapped image, kept apart from the log."""

    __tablename__ = "blind_acts"
    __table_args__ = (UniqueConstraint("session_id", "key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    session_id: Mapped[int] = owned_by("annotation_sessions", index=False)
    lease_id: Mapped[int] = owned_by("leases")
    key: Mapped[str]
    act: Mapped[dict[str, Any]]
    """A `capsight.core.annotations.Act`."""
    undoes_id: Mapped[int | None] = mapped_column(
        ForeignKey("blind_acts.id", ondelete="CASCADE"), unique=True
    )
    decision_id: Mapped[int | None] = mapped_column(ForeignKey("decisions.id"))
    """What it became, if it entered the log."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class SessionDecision(Base):
    """The session in which a decision was made."""

    __tablename__ = "session_decisions"

    decision_id: Mapped[int] = owned_by("decisions", primary_key=True, index=False)
    session_id: Mapped[int] = owned_by("annotation_sessions")
    vouched: Mapped[bool] = mapped_column(default=False)
    """A colleague gave the same answer, or a reviewer took it."""


class MassUndo(Base):
    """One request to undo a person's decisions, and how far it has come."""

    __tablename__ = "mass_undos"
    __table_args__ = (UniqueConstraint("project_id", "key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    key: Mapped[str]
    reviewer_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    session_id: Mapped[int | None] = mapped_column(ForeignKey("annotation_sessions.id"))
    since: Mapped[datetime | None]
    until_id: Mapped[int]
    """The log's last decision when it was asked for. Later ones are left alone."""
    undone: Mapped[int] = mapped_column(default=0)
    kept: Mapped[int] = mapped_column(default=0)
    word_ids: Mapped[list[int]] = mapped_column(default=list)
    """The decisions on words that it undid."""
    vetoes: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """Those that it lifted, by their former ids."""
    undone_up_to: Mapped[int] = mapped_column(default=0)
    """The id of the last image that it has dealt with."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]
    restorer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    restored: Mapped[int] = mapped_column(default=0)
    restored_up_to: Mapped[int] = mapped_column(default=0)
    restored_at: Mapped[datetime | None]
