"""Precision-recall curves at IoU 0.5, and how far their AP depends on the choice of test images.

A curve is COCO's: the best precision that reaches each of 101 recalls. Its mean is the AP.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from capsight.core.boxes import Flags, Floats, Ints
from capsight.core.detections import Detections
from capsight.evaluation.matching import NOTHING, Matches

RECALLS = np.linspace(0, 1, 101)
DRAWS = 500


def curves(found: Detections, hit: Flags, labels: Ints, boxes: Ints) -> Floats:
    """(labels, recalls), in percent. `boxes` counts each label's true boxes."""
    result = np.zeros((len(labels), len(RECALLS)), dtype=np.float32)
    for n, rows in enumerate(_ranked(found, labels)):
        ranks = np.flatnonzero(hit[rows]) + 1
        right = np.arange(1, len(ranks) + 1)
        best = np.maximum.accumulate((right / ranks)[::-1])[::-1]
        result[n] = 100 * np.append(best, 0)[(right / max(boxes[n], 1)).searchsorted(RECALLS)]
    return result


def draw_images(images: int) -> Floats:
    """(images, DRAWS): how often each image is in each resampled test set.

    The draws depend only on the number of images. Two rounds that were scored on the same images
    therefore share them, and the difference of their results is a paired bootstrap.
    """
    # The legacy generator's numbers stay the same in every release of NumPy.
    picks = np.random.RandomState(0).randint(max(images, 1), size=(DRAWS, images), dtype=np.int32)
    return np.stack([np.bincount(row, minlength=images) for row in picks], 1).astype(np.float32)


def resampled_ap(matches: Matches, labels: Ints, times: Floats) -> Floats:
    """(labels, draws): the AP when image i counts `times[i, draw]` times. NaN without a true box.

    Precision peaks only at hits, so the misses between two hits are summed in one sparse product.
    """
    result = np.full((len(labels), times.shape[1]), np.nan, dtype=np.float32)
    for n, rows in enumerate(_ranked(matches.found, labels)):
        boxes = times[matches.true_image[matches.true.labels == labels[n]]].sum(0, dtype=float)
        image, hit = matches.found_image[rows], matches.hit[rows] != NOTHING
        ends = np.append(0, np.flatnonzero(hit) + 1)
        stretches = csr_array(
            (np.ones(ends[-1], np.float32), image[: ends[-1]], ends), (len(ends) - 1, len(times))
        )
        right = times[image[hit]].cumsum(axis=0)
        precision = right / np.maximum((stretches @ times).cumsum(axis=0), 1)
        best = np.maximum.accumulate(precision[::-1])[::-1]
        reached = RECALLS.searchsorted(right / np.maximum(boxes, 1), side="right")
        ap = (best * np.diff(reached, axis=0, prepend=0)).sum(axis=0) * 100 / len(RECALLS)
        result[n, boxes > 0] = ap[boxes > 0]
    return result


def mean_over_labels(draws: Floats) -> Floats:
    """The mean along the first axis, without NaNs: COCO's mAP leaves out labels without a box."""
    there = np.isfinite(draws).sum(axis=0)
    mean = np.nansum(draws, axis=0) / np.where(there > 0, there, np.nan)
    return np.asarray(mean, dtype=np.float32)


def centred(draws: Floats, scores: Floats) -> Floats:
    """Moved so that their mean along the last axis is the score of the whole test set.

    A draw has fewer distinct boxes, which raises AP. Only its spread is of use.
    """
    moved: Floats = draws + (scores - mean_over_labels(draws.T))[..., None]
    return moved


def interval(draws: Floats) -> Floats:
    """(..., 2): the middle 95% along the last axis, without NaNs. Faster than `nanpercentile`."""
    last = np.maximum(np.isfinite(draws).sum(axis=-1, keepdims=True) - 1, 0)
    places = (last * [0.025, 0.975]).round().astype(np.int64)
    return np.take_along_axis(np.sort(draws, axis=-1), places, axis=-1)


def _ranked(found: Detections, labels: Ints) -> Iterator[Ints]:
    """The rows of each label's detections, best first."""
    order = np.lexsort((-found.scores, found.labels))
    for start, end in found.labels[order].searchsorted(labels[:, None] + [0, 1]):
        yield order[start:end]
