"""What people have answered to Second look."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class Dismissal(Base):
    """A person looked at a flag and said "it is right". Undoing that deletes the row."""

    __tablename__ = "dismissals"

    project_id: Mapped[int] = owned_by("projects", primary_key=True, index=False)
    key: Mapped[str] = mapped_column(primary_key=True)
    """Names what was flagged by its image, label and place, so that it outlasts rounds."""
    image_id: Mapped[int] = owned_by("images")
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
