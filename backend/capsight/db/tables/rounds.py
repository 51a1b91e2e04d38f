"""Rounds and their results. Once a round has its number, its rows never change."""

from collections.abc import Hashable
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from capsight.core.words import MismatchKind, Share
from capsight.db.tables.base import Base, Corners, now, owned_by

UNFINISHED = 0
"""The number of a round whose rows are being written. One that was given up has a negative one."""


class Round(Base):
    __tablename__ = "rounds"
    __table_args__ = (UniqueConstraint("project_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects", index=False)
    number: Mapped[int]
    """From 1. A query that does not ask for a number must ask for `Round.finished()`."""
    parent: Mapped[int | None]
    """The number of the round that this one continued from; none if trained from scratch."""
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id"), unique=True)
    """The job that made it, so that a job which is tried again never makes a second one."""
    settings: Mapped[dict[str, Any]]
    """Every training setting, the seed among them."""
    last_decision_id: Mapped[int]
    """The last decision that it saw, or 0."""
    label_ids: Mapped[list[int]]
    """The label behind each of the model's outputs."""
    folder: Mapped[str]
    """Where its models are, relative to the home."""
    map50: Mapped[float | None]
    """In percent; none with too few test boxes."""
    scores: Mapped[dict[str, Any]]
    report: Mapped[dict[str, Any]]
    """Counts and times of the run: silver boxes, scored crops, losses."""
    created_at: Mapped[datetime] = mapped_column(default=now)

    @classmethod
    def finished(cls) -> ColumnElement[bool]:
        """The condition that a round is whole. No reader may see any other."""
        return cls.number > UNFINISHED

    @property
    def identity(self) -> Hashable:
        """For keying what is derived from it. The id alone may have been a deleted round's."""
        return (self.id, self.created_at)


class RoundImage(Base):
    __tablename__ = "round_images"
    __table_args__ = (Index(None, "share", "round_id"),)

    round_id: Mapped[int] = owned_by("rounds", primary_key=True, index=False)
    image_id: Mapped[int] = owned_by("images", primary_key=True)
    share: Mapped[Share]


class Detection(Corners, Base):
    __tablename__ = "detections"
    __table_args__ = (Index(None, "image_id", "round_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    round_id: Mapped[int] = owned_by("rounds")
    image_id: Mapped[int] = owned_by("images", index=False)
    label_id: Mapped[int] = mapped_column(ForeignKey("labels.id"))
    confidence: Mapped[float]
    """Calibrated: the chance that the box is right."""
    weight: Mapped[float | None]
    """The quality weight of the silver box that taught this object, if there was one."""


class ExtractedLabel(Base):
    """A label that an image's captions give."""

    __tablename__ = "extracted_labels"

    round_id: Mapped[int] = owned_by("rounds", primary_key=True, index=False)
    image_id: Mapped[int] = owned_by("images", primary_key=True)
    label_id: Mapped[int] = mapped_column(ForeignKey("labels.id"), primary_key=True)
    score: Mapped[float]
    word: Mapped[str]
    """The word or words that gave it, in lower case."""


class Mismatch(Base):
    """A mismatch that nobody had settled when the round began."""

    __tablename__ = "mismatches"

    round_id: Mapped[int] = owned_by("rounds", primary_key=True, index=False)
    image_id: Mapped[int] = owned_by("images", primary_key=True)
    label_id: Mapped[int] = mapped_column(ForeignKey("labels.id"), primary_key=True)
    kind: Mapped[MismatchKind]
    severity: Mapped[float]
    """From 0 to 1: how far apart the captions and the detections are."""


Result = type[RoundImage] | type[Detection] | type[ExtractedLabel] | type[Mismatch]
RESULTS: tuple[Result, ...] = (RoundImage, Detection, ExtractedLabel, Mismatch)
