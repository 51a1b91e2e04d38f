"""What people did to labels. Boxes, decisions and rounds keep the label ids of their time."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class RetiredLabel(Base):
    """A label that was merged into another, or removed. Deleting the row brings it back."""

    __tablename__ = "retired_labels"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects")
    label_id: Mapped[int] = mapped_column(ForeignKey("labels.id"), unique=True)
    into_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))
    """None if it was removed."""
    synonyms: Mapped[bool] = mapped_column(default=False)
    """The two were names for one thing, so whoever looked for either looked for both."""
    last_decision_id: Mapped[int]
    """The last decision that was made before, or 0."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class FormerName(Base):
    """A name that box files may still use for a label that was renamed."""

    __tablename__ = "former_names"

    id: Mapped[int] = mapped_column(primary_key=True)
    label_id: Mapped[int] = owned_by("labels")
    name: Mapped[str]
    file_id: Mapped[int | None] = mapped_column(
        ForeignKey("annotation_files.id", ondelete="CASCADE"), index=True
    )
    """A file in which the name means this label, even after another label takes the name."""


class ImageChange(Base):
    """Known images were removed, edited or given another split. It outdates what was read."""

    __tablename__ = "image_changes"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects")
