"""How people steer training: vetoes on what decisions spread to, and tuned settings."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class Veto(Base):
    """A decision must not spread to one object or, without an image, at all."""

    __tablename__ = "vetoes"

    id: Mapped[int] = mapped_column(primary_key=True)
    decision_id: Mapped[int] = owned_by("decisions")
    image_id: Mapped[int | None] = mapped_column(ForeignKey("images.id", ondelete="CASCADE"))
    box: Mapped[list[float] | None]
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)


class Tuning(Base):
    """What one run of "Tune for me" measured."""

    __tablename__ = "tunings"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects")
    result: Mapped[dict[str, Any]]
    created_at: Mapped[datetime] = mapped_column(default=now)
