"""A project's rounds in order, each beside the one that it is compared with."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import NotFoundError
from capsight.db.tables import Project, Round


@dataclass(frozen=True)
class Descent:
    number: int
    parent: int | None
    map50: float | None
    created_at: datetime
    folder: str
    last_decision_id: int
    test_key: str | None
    base: "Descent | None"
    """Its parent or, if it was trained from scratch, the round before."""

    @property
    def rival(self) -> "Descent | None":
        """The base, if that was scored on the same test boxes."""
        return self.base if self.base and self.base.test_key == self.test_key else None

    @property
    def change(self) -> float | None:
        before = self.rival.map50 if self.rival else None
        return None if self.map50 is None or before is None else self.map50 - before


def lineage(session: Session, project: Project) -> dict[int, Descent]:
    """By number, oldest first."""
    query = select(
        *(Round.number, Round.parent, Round.map50, Round.created_at, Round.folder),
        *(Round.last_decision_id, Round.scores["test_key"].as_string().label("test_key")),
    ).where(Round.project_id == project.id, Round.finished())
    rounds: dict[int, Descent] = {}
    for row in session.execute(query.order_by(Round.number)):
        rounds[row.number] = Descent(**row._asdict(), base=rounds.get(row.parent or row.number - 1))
    return rounds


def find_round(session: Session, project: Project, number: int) -> Round:
    numbered = select(Round).filter_by(project_id=project.id, number=number)
    round_ = session.scalar(numbered.where(Round.finished()))
    if round_ is None:
        raise NotFoundError(
            f'"{project.name}" has no round {number}. `capsight rounds` lists those that it has.'
        )
    return round_
