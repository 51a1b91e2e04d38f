"""A round's learning, in two phases.

A teacher learns from people's boxes and the captions (Chen et al.). A student then learns from
those and from the teacher's weighted silver boxes (Hazra and Dasgupta). In an update, the current
round's detector is the teacher.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from capsight.core.detections import Detections
from capsight.core.progress import Progress
from capsight.evaluation.average_precision import Truth
from capsight.evaluation.comparison import Trial, trial
from capsight.learning.calibration import calibrate
from capsight.learning.detection import detect
from capsight.learning.detector import Detector, new_head
from capsight.learning.examples import Example, Picture
from capsight.learning.features import FeatureCache
from capsight.learning.fitting import fit
from capsight.learning.head import Head
from capsight.learning.plan import Phase, crop_budget, schedule
from capsight.learning.quality import Weighted, weigh
from capsight.learning.settings import Settings
from capsight.learning.silver import choose_silver, with_spread

LEAST_VALIDATION_BOXES = 10

_SEEDS = 2**31

Finder = Callable[[Detector, Sequence[Picture], FeatureCache, Progress, str], list[Detections]]
"""Gives what `detect` does, perhaps with the help of other machines."""


@dataclass(frozen=True)
class Lesson:
    """All that a round learns from. The features of every view in it must be cached."""

    names: Sequence[str]
    examples: Sequence[Example]
    validation: Sequence[tuple[Picture, Truth]]
    settings: Settings


@dataclass(frozen=True)
class Inheritance:
    """What an update starts from, so that it need not look at every image twice."""

    detector: Detector
    found: Sequence[Detections]
    """Its detections on each example, with confidences."""
    silver: Sequence[Detections | None]
    """Each example's silver boxes so far; none if the scorers have yet to see it."""
    number: int = 0
    """Its round's. It varies the seed, or every update would replay the very same batches."""


@dataclass(frozen=True)
class Learned:
    detector: Detector
    silver: list[Detections]
    """For each example, with weights as scores."""
    report: dict[str, object]


def learn(
    lesson: Lesson,
    parent: Inheritance | None,
    features: FeatureCache,
    cache: Path,
    progress: Progress,
    find: Finder = lambda detector, *rest: detect(detector.head, *rest),
) -> Learned:
    settings, report = lesson.settings, dict[str, object]()

    def fresh() -> Head:
        return new_head(features.projection, len(lesson.names), features.device, settings.seed)

    def teach(head: Head, examples: Sequence[Example], phase: Phase) -> Detector:
        plan = schedule(phase, examples, settings)
        plan = replace(plan, seed=plan.seed + _SEEDS * parent.number) if parent else plan
        checkpoints = cache / "checkpoints" / features.key
        losses = fit(head, examples, features, plan, checkpoints, progress, phase.value)
        curve = {"steps": losses.steps, "terms": losses.terms}
        report[phase.name.lower()] = {"steps": plan.steps, "losses": losses.now, "curve": curve}
        found = detect(head, [picture for picture, _ in lesson.validation], features)
        calibration = calibrate([truth for _, truth in lesson.validation], found)
        return Detector(features.projection, head, calibration)

    budget = crop_budget(settings, features.device, update=parent is not None)
    teacher = parent or _as_teacher(
        teach(fresh(), lesson.examples, Phase.TEACHER), lesson, features, progress, find
    )
    weighted = _silver(lesson, teacher, budget, cache, progress)
    boxes, detector = Detections.join(weighted.silver), teacher.detector
    if parent or len(boxes):
        pairs = zip(lesson.examples, weighted.silver, strict=True)
        examples = [replace(example, silver=silver) for example, silver in pairs]
        if settings.start == "fresh":
            detector = teach(fresh(), examples, Phase.FRESH_STUDENT)
        else:
            head = deepcopy(detector.head)
            detector = teach(head, examples, Phase.UPDATE if parent else Phase.STUDENT)
    report |= {
        "silver_boxes": len(boxes),
        "mean_weight": float(boxes.scores.mean()) if len(boxes) else None,
        "crop_budget": budget,
        "scored_crops": weighted.scored_crops,
    }
    return Learned(detector, weighted.silver, report)


def validate(detector: Detector, lesson: Lesson, features: FeatureCache) -> Trial | None:
    """Its score on the validation share, unless that has too few boxes."""
    found = detect(detector.head, [picture for picture, _ in lesson.validation], features)
    return trial([truth for _, truth in lesson.validation], found, LEAST_VALIDATION_BOXES)


def _as_teacher(
    detector: Detector, lesson: Lesson, features: FeatureCache, progress: Progress, find: Finder
) -> Inheritance:
    examples = lesson.examples
    found = [Detections.of()] * len(examples)
    if lesson.settings.silver:
        unsettled = [n for n, e in enumerate(examples) if len(e.settled) < len(lesson.names)]
        pictures = [examples[n].picture for n in unsettled]
        raw = find(detector, pictures, features, progress, "Finding silver boxes")
        for n, boxes in zip(unsettled, raw, strict=True):
            found[n] = detector.calibration(boxes)
    return Inheritance(detector, found, [None] * len(examples))


def _silver(
    lesson: Lesson, teacher: Inheritance, budget: int | None, cache: Path, progress: Progress
) -> Weighted:
    examples, settings = lesson.examples, lesson.settings
    if not settings.silver:
        return Weighted([example.silver for example in examples], 0)
    chosen = choose_silver(examples, teacher.found, settings.silver_threshold)
    own = weigh(examples, chosen, teacher.silver, lesson.names, settings, budget, cache, progress)
    pairs = zip(own.silver, examples, strict=True)
    return replace(own, silver=[with_spread(boxes, example.silver) for boxes, example in pairs])
