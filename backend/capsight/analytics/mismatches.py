"""Where an image's captions and detections disagree."""

from collections.abc import Mapping
from dataclasses import dataclass

from capsight.core.boxes import Floats
from capsight.core.detections import Detections
from capsight.core.words import CONFIDENT, MismatchKind


@dataclass(frozen=True)
class Disagreement:
    label: int
    kind: MismatchKind
    severity: float


def disagreements(
    extracted: Mapping[int, float], found: Detections, mentioned: Floats
) -> list[Disagreement]:
    """For an image with captions. `mentioned` is, by label, how often captions give it when there.

    A missed label is worse the surer the captions and the fainter its best detection. A label that
    the captions lack is worse the surer its detection and the less captions tend to omit it.
    """
    best: dict[int, float] = {}
    for label, confidence in zip(found.labels.tolist(), found.scores.tolist(), strict=True):
        best[label] = max(confidence, best.get(label, 0))
    missed = [
        Disagreement(label, MismatchKind.NOT_DETECTED, score * (1 - best.get(label, 0)))
        for label, score in extracted.items()
        if best.get(label, 0) < CONFIDENT
    ]
    surplus = [
        Disagreement(label, MismatchKind.NOT_CAPTIONED, confidence * float(mentioned[label]))
        for label, confidence in best.items()
        if confidence >= CONFIDENT and label not in extracted
    ]
    return missed + surplus
