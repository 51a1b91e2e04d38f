"""What people have decided about words and image evidence."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class WordDecisionKind(StrEnum):
    MUTE = "mute"
    ADD = "add"
    EVIDENCE_ON = "evidence_on"
    EVIDENCE_OFF = "evidence_off"
    UNDO = "undo"


class WordDecision(Base):
    """An entry of an append-only log, which every later round obeys."""

    __tablename__ = "word_decisions"
    __table_args__ = (UniqueConstraint("project_id", "key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owned_by("projects")
    key: Mapped[str]
    """Chosen by the client, so that a request which is sent again counts once."""
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[WordDecisionKind]
    label_ids: Mapped[list[int]] = mapped_column(default=list)
    phrase: Mapped[str | None]
    """What is muted or added: words in lower case, parted by single spaces."""
    undoes_id: Mapped[int | None] = mapped_column(ForeignKey("word_decisions.id"), unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
