"""Projects, and what was imported into them."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from capsight.core.words import Split
from capsight.db.tables.base import Base, Corners, now, owned_by


class Project(Base):
    __tablename__ = "projects"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    settings: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """The preset, and each training setting that somebody changed."""
    current_round: Mapped[int | None]
    """The number of the round that readers see."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class Label(Base):
    __tablename__ = "labels"
    __table_args__ = (UniqueConstraint("project_id", "name"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    name: Mapped[str]
    declared: Mapped[bool] = mapped_column(default=False)
    """Somebody asked for it by name, so it stays even when no file lists it."""


class Folder(Base):
    """A folder of images outside the home, by its absolute path."""

    __tablename__ = "folders"
    __table_args__ = (UniqueConstraint("project_id", "path"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    path: Mapped[str]


class Image(Base):
    __tablename__ = "images"
    __table_args__ = (
        UniqueConstraint("folder_id", "path"),
        Index(None, "project_id", "id"),
        Index(None, "split", "project_id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    folder_id: Mapped[int] = mapped_column(ForeignKey("folders.id"))
    path: Mapped[str]
    """Relative to the folder, with forward slashes."""
    split: Mapped[Split]
    width: Mapped[int]
    height: Mapped[int]
    orientation: Mapped[int] = mapped_column(default=1)
    """The file's EXIF orientation, from 1 to 8. Width and height are those after it."""
    digest: Mapped[str]
    """SHA-256 of the file, in hexadecimal. Caches are keyed by it."""
    fingerprint: Mapped[bytes]
    """What `capsight.core.duplicates` compares."""
    file_size: Mapped[int] = mapped_column(BigInteger)
    modified_ns: Mapped[int] = mapped_column(BigInteger)
    pixels_changed: Mapped[bool] = mapped_column(default=False)
    """It shows another picture than when it was boxed, and has had no new box or decision since."""


class AnnotationFile(Base):
    """An imported file of captions or boxes. A higher id is a later import."""

    __tablename__ = "annotation_files"
    __table_args__ = (UniqueConstraint("project_id", "path"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    path: Mapped[str]
    digest: Mapped[str]
    label_ids: Mapped[list[int]] = mapped_column(default=list)
    """The labels that the file's author looked for."""
    imported_at: Mapped[datetime] = mapped_column(default=now)


class Caption(Base):
    __tablename__ = "captions"

    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = owned_by("images")
    file_id: Mapped[int] = owned_by("annotation_files")
    text: Mapped[str]


class CheckedImage(Base):
    """A box file lists this image, which makes it complete for that file's labels."""

    __tablename__ = "checked_images"

    image_id: Mapped[int] = owned_by("images", primary_key=True, index=False)
    file_id: Mapped[int] = owned_by("annotation_files", primary_key=True)
    unfinished_label_ids: Mapped[list[int]] = mapped_column(default=list)
    """The exceptions: labels of which an object here may have no box, as when one was broken."""


class GoldBox(Corners, Base):
    __tablename__ = "gold_boxes"

    id: Mapped[int] = mapped_column(primary_key=True)
    image_id: Mapped[int] = owned_by("images")
    file_id: Mapped[int] = owned_by("annotation_files")
    label_id: Mapped[int] = mapped_column(ForeignKey("labels.id"))
    crowd: Mapped[bool] = mapped_column(default=False)
