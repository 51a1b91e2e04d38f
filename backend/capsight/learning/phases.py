"""A round's learning, in two phases.

A teacher learns from people's boxes and the captions (Chen et al.). A student then learns from
those and from the teacher's weighted silver boxes (Hazra and Dasgupta). In an update, the current
round's detector is the teacher.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from capsight.core.detections import Detections
from capsight.core.progress import Progress
from capsight.evaluation.average_precision import Truth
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
from capsight.learning.silver import choose_silver


@dataclass(frozen=True)
class Lesson:
    """All that a round learns from. The features of every view in it must be cached."""

    names: Sequence[str]
    examples: Sequence[Example]
    validation: Sequence[tuple[Picture, Truth]]
    settings: Settings


@dataclass(frozen=True)
class Learned:
    detector: Detector
    silver: list[Detections]
    """For each example, with weights as scores."""
    report: dict[str, object]


def learn(
    lesson: Lesson, parent: Detector | None, features: FeatureCache, cache: Path, progress: Progress
) -> Learned:
    settings, report = lesson.settings, dict[str, object]()

    def fresh() -> Head:
        return new_head(features.projection, len(lesson.names), features.device, settings.seed)

    def teach(head: Head, examples: Sequence[Example], phase: Phase) -> Detector:
        plan = schedule(phase, examples, settings)
        checkpoints = cache / "checkpoints" / features.key
        losses = fit(head, examples, features, plan, checkpoints, progress, phase.value)
        report[phase.name.lower()] = {"steps": plan.steps, "losses": losses}
        found = detect(head, [picture for picture, _ in lesson.validation], features)
        curve = calibrate([truth for _, truth in lesson.validation], found)
        return Detector(features.projection, head, curve)

    detector = parent or teach(fresh(), lesson.examples, Phase.TEACHER)
    budget = crop_budget(settings, features.device, update=parent is not None)
    weighted = _silver(lesson, detector, features, budget, cache, progress)
    boxes = Detections.join(weighted.silver)
    if parent or len(boxes):
        pairs = zip(lesson.examples, weighted.silver, strict=True)
        examples = [replace(example, silver=silver) for example, silver in pairs]
        if settings.start == "fresh":
            detector = teach(fresh(), examples, Phase.FRESH_STUDENT)
        else:
            detector = teach(detector.head, examples, Phase.UPDATE if parent else Phase.STUDENT)
    report |= {
        "silver_boxes": len(boxes),
        "mean_weight": float(boxes.scores.mean()) if len(boxes) else None,
        "crop_budget": budget,
        "scored_crops": weighted.scored_crops,
    }
    return Learned(detector, weighted.silver, report)


def _silver(
    lesson: Lesson,
    teacher: Detector,
    features: FeatureCache,
    budget: int | None,
    cache: Path,
    progress: Progress,
) -> Weighted:
    examples, settings = lesson.examples, lesson.settings
    found = [Detections.of()] * len(examples)
    if not settings.silver:
        return Weighted(found, 0)
    unsettled = [n for n, e in enumerate(examples) if len(e.settled) < len(lesson.names)]
    pictures = [examples[n].picture for n in unsettled]
    raw = detect(teacher.head, pictures, features, progress, "Finding silver boxes")
    for n, boxes in zip(unsettled, raw, strict=True):
        found[n] = teacher.calibration(boxes)
    silver = choose_silver(examples, found, settings.silver_threshold)
    return weigh(examples, silver, lesson.names, settings, budget, cache, progress)
