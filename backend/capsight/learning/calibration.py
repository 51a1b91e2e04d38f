"""Turning raw scores into confidences: the chance that a detection is right (Platt scaling)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from capsight.core.boxes import Flags, Floats, iou
from capsight.core.detections import Detections
from capsight.evaluation.average_precision import Truth

_LEAST_SCORE = 0.02
_PULL = 2.0
"""How firmly the usual curve holds against few detections."""


@dataclass(frozen=True)
class Calibration:
    """The defaults are the head's usual curve, which serves when no image can be held out."""

    slope: float = 1.3
    offset: float = 0.8

    def __call__(self, found: Detections) -> Detections:
        return found.rescored(expit(self.slope * _logits(found.scores) + self.offset))


def calibrate(truths: Sequence[Truth], detections: Sequence[Detections]) -> Calibration:
    """From raw detections, best first, on images that the detector was not fitted to."""
    usual = np.array([Calibration.slope, Calibration.offset])
    scores, right = [np.empty(0, np.float32)], [np.empty(0, bool)]
    for truth, found in zip(truths, detections, strict=True):
        scored = truth.complete - set(truth.objects.labels[truth.crowd].tolist())
        judged = found[np.isin(found.labels, list(scored)) & (found.scores > _LEAST_SCORE)]
        scores.append(judged.scores)
        right.append(_are_right(judged, truth.objects))
    x, sign = _logits(np.concatenate(scores)), np.where(np.concatenate(right), 1, -1)

    def cost(curve: Floats) -> float:
        misfit = -log_expit(sign * (curve[0] * x + curve[1])).sum()
        return float(misfit + _PULL * np.square(curve - usual).sum() / 2)

    slope, offset = minimize(cost, usual, bounds=[(0.5, 4), (-6, 6)]).x
    return Calibration(float(slope), float(offset))


def _are_right(found: Detections, objects: Detections) -> Flags:
    """Each object makes one detection right: the best that has its label and IoU 0.5."""
    overlaps = iou(found.boxes, objects.boxes) * (found.labels[:, None] == objects.labels)
    right = np.zeros(len(found), dtype=bool)
    for row in range(len(found)):
        if overlaps[row].max(initial=0) >= 0.5:
            right[row] = True
            overlaps[:, overlaps[row].argmax()] = 0
    return right


def _logits(scores: Floats) -> Floats:
    values: Floats = logit(scores.astype(np.float64).clip(1e-6, 1 - 1e-6))
    return values
