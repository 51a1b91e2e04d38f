"""How people have arranged the Overview. Each row holds what is needed to apply it to any round."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class Authored:
    """Part of a project's arrangement, with who last changed it and when."""

    project_id: Mapped[int] = owned_by("projects", primary_key=True, index=False)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    changed_at: Mapped[datetime] = mapped_column(default=now)


class TreeNode(Authored, Base):
    """A node of the label tree that somebody named, moved, or moved something to or from."""

    __tablename__ = "tree_nodes"

    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    parent: Mapped[str | None]
    """The key of the group that it was moved to."""
    label_ids: Mapped[list[int]]
    """Its labels before any moves, in the round `noted_in`."""
    newest_label_id: Mapped[int]
    """Of that round."""
    noted_in: Mapped[int]
    changed_in: Mapped[int]
    """A round's number. A node whose edits were all undone is kept for that round, for redoing."""


class RowName(Authored, Base):
    __tablename__ = "row_names"

    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    image_ids: Mapped[list[int]]
    """A sample of the row, which finds it in a round that lacks the key."""


class Pin(Authored, Base):
    """An image that represents whichever row holds it."""

    __tablename__ = "pins"

    image_id: Mapped[int] = owned_by("images", primary_key=True)
    slot: Mapped[int]
