"""What "Tune for me" last found."""

from datetime import datetime
from typing import Literal

from sqlalchemy import select

from capsight.db.tables import Tuning
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.views import View


class TuningPoint(View):
    value: float
    score: float
    """mAP50 on the validation share after a short update, in percent."""
    error: float
    """The standard error of its difference from the score of `before`."""


class TuningCurve(View):
    setting: Literal["alpha1", "alpha2", "silver_threshold"]
    before: float
    chosen: float
    points: list[TuningPoint]


class TuningView(View):
    round: int
    created_at: datetime
    images: int
    """In the validation share."""
    curves: list[TuningCurve]


def last_tuning(home: Home, project_name: str) -> TuningView | None:
    with home.db.read() as session:
        own = select(Tuning).filter_by(project_id=find_project(session, project_name).id)
        last = session.scalar(own.order_by(Tuning.id.desc()).limit(1))
        return TuningView(**last.result, created_at=last.created_at) if last else None
