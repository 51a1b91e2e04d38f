"""Choosing α1, α2 and the silver threshold on the validation share, one after the other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from capsight.core.errors import InputError
from capsight.core.progress import Progress
from capsight.evaluation.comparison import Trial
from capsight.learning.features import FeatureCache
from capsight.learning.phases import LEAST_VALIDATION_BOXES, Inheritance, Lesson, learn, validate
from capsight.learning.plan import Phase, schedule
from capsight.learning.settings import Settings

VALUES = {
    "alpha1": (0.0, 0.1, 0.3, 1.0),
    "alpha2": (0.0, 0.5, 2.0),
    "silver_threshold": (0.3, 0.5, 0.7),
}
MOST_STEPS = 200
STANDARD_ERRORS = 2.0
"""By how much another value must win. The best of several noisy scores is mostly luck."""


@dataclass(frozen=True)
class Point:
    value: float
    score: float
    error: float
    """The standard error of its difference from the value before."""


@dataclass(frozen=True)
class Curve:
    setting: str
    before: float
    chosen: float
    points: list[Point]


def tune(
    lesson: Lesson, parent: Inheritance, features: FeatureCache, cache: Path, progress: Progress
) -> Iterator[Curve]:
    """Each value gets a short update from `parent`. The lesson needs its mirrored views."""
    steps = schedule(Phase.UPDATE, lesson.examples, lesson.settings).steps
    effort = lesson.settings.effort * min(1, MOST_STEPS / steps)
    short = {"effort": effort, "crop_budget": 0, "start": "warm"}
    settings = lesson.settings.model_copy(update=short)
    others = {name: set(values) - {getattr(settings, name)} for name, values in VALUES.items()}
    count, trials = 1 + sum(map(len, others.values())), dict[Settings, Trial]()

    def tried(settings: Settings) -> Trial:
        def report(stage: str, done: int, total: int) -> None:
            progress(
                "Trying settings", 100 * len(trials) + 100 * done // max(total, 1), 100 * count
            )

        if settings not in trials:
            learned = learn(replace(lesson, settings=settings), parent, features, cache, report)
            trials[settings] = _scored(validate(learned.detector, lesson, features))
        return trials[settings]

    _scored(validate(parent.detector, lesson, features))
    for name, values in others.items():
        before, usual = getattr(settings, name), tried(settings)
        points = []
        for value in sorted({before, *values}):
            trial = tried(settings.model_copy(update={name: value}))
            points.append(Point(value, trial.score, trial.error(usual)))
        clear = [p for p in points if p.score - usual.score > STANDARD_ERRORS * p.error]
        chosen = max(clear, key=lambda point: point.score).value if clear else before
        settings = settings.model_copy(update={name: chosen})
        yield Curve(name, before, chosen, points)


def _scored(trial: Trial | None) -> Trial:
    if trial is None:
        raise InputError(
            f"Tuning needs at least {LEAST_VALIDATION_BOXES} boxes in the validation share, which "
            "is a tenth of the gold images. Box more images, and train with --from-scratch."
        )
    return trial
