"""Which rounds were pruned."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from capsight.db.tables.base import Base, now, owned_by


class PrunedRound(Base):
    """A round that keeps its scores and curves, but whose models and results are given up.

    The row is written before anything is deleted, so a half-deleted round is never made current.
    """

    __tablename__ = "pruned_rounds"

    round_id: Mapped[int] = owned_by("rounds", primary_key=True, index=False)
    emptied: Mapped[bool] = mapped_column(default=False)
    """The deleting has finished. Until then, the next prune goes on with it."""
    created_at: Mapped[datetime] = mapped_column(default=now)
