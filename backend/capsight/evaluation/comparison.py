"""Two detectors on the same images: whether one is better by more than the choice of images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Floats
from capsight.core.detections import Detections
from capsight.evaluation.average_precision import Truth
from capsight.evaluation.matching import match
from capsight.evaluation.precision_recall import draw_images, mean_over_labels, resampled_ap


@dataclass(frozen=True, eq=False)
class Trial:
    """mAP50 in percent, on the images and on each of a fixed set of resamplings of them."""

    score: float
    draws: Floats

    def error(self, other: "Trial") -> float:
        """The standard error of the difference from a trial on the same images."""
        return float(np.nanstd(self.draws - other.draws))


def trial(truths: Sequence[Truth], found: Sequence[Detections], least_boxes: int) -> Trial | None:
    """None with fewer than `least_boxes` true boxes."""
    matches = match(truths, found)
    if len(matches.true) < max(least_boxes, 1):
        return None
    times = np.column_stack([np.ones(matches.images, np.float32), draw_images(matches.images)])
    scores = mean_over_labels(resampled_ap(matches, np.unique(matches.true.labels), times))
    return Trial(float(scores[0]), scores[1:])
