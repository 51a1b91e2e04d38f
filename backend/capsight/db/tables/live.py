"""What API processes tell one another, for the pages that are open."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, owned_by


class Announcement(Base):
    """How often something was announced to have changed."""

    __tablename__ = "announcements"

    project_id: Mapped[int] = owned_by("projects", primary_key=True, index=False)
    topic: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]


class Presence(Base):
    """Where one tab last said that it was."""

    __tablename__ = "presences"

    project_id: Mapped[int] = owned_by("projects", primary_key=True, index=False)
    user_id: Mapped[int] = owned_by("users", primary_key=True)
    tab: Mapped[str] = mapped_column(primary_key=True)
    screen: Mapped[str | None]
    """None once it has left. The row stays a while, so that a late message cannot bring it back."""
    image_id: Mapped[int | None]
    seen_at: Mapped[datetime]
