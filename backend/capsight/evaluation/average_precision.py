"""COCO's average precision, computed by faster-coco-eval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster

from capsight.core.boxes import Flags
from capsight.core.detections import Detections


@dataclass(frozen=True, eq=False)
class Truth:
    """One image's true boxes."""

    objects: Detections
    crowd: Flags
    complete: frozenset[int]
    """The labels that are scored on this image."""


@dataclass(frozen=True)
class AveragePrecision:
    """In percent. `ap` is the mean over IoU 0.5 to 0.95."""

    ap: float
    ap50: float
    ap75: float
    boxes: int


def average_precision(
    truths: Sequence[Truth], detections: Sequence[Detections]
) -> dict[int, AveragePrecision]:
    """By label, for the labels that have a true box."""
    true: list[dict[str, Any]] = []
    found: list[dict[str, Any]] = []
    for image, (truth, detected) in enumerate(zip(truths, detections, strict=True)):
        true += _annotations(image, truth.objects, truth.crowd, truth.complete)
        found += _annotations(image, detected, np.zeros(len(detected), bool), truth.complete)
    labels, counts = np.unique(
        [box["category_id"] for box in true if not box["iscrowd"]], return_counts=True
    )
    if not len(labels):
        return {}
    sets = [_data_set(boxes, len(truths), labels.tolist()) for boxes in (true, found)]
    evaluation = COCOeval_faster(*sets, iouType="bbox", print_function=lambda *_: None)
    evaluation.evaluate()
    evaluation.accumulate()
    # (IoU, recall, label), for all sizes and 100 detections an image
    by_iou = 100 * evaluation.eval["precision"][..., 0, -1].mean(axis=1)
    return {
        int(label): AveragePrecision(float(ap.mean()), float(ap[0]), float(ap[5]), int(count))
        for label, ap, count in zip(labels, by_iou.T, counts, strict=True)
    }


def mean_average_precision(by_label: dict[int, AveragePrecision]) -> AveragePrecision:
    scores = list(by_label.values())
    ap, ap50, ap75 = np.mean([(score.ap, score.ap50, score.ap75) for score in scores], axis=0)
    return AveragePrecision(float(ap), float(ap50), float(ap75), sum(s.boxes for s in scores))


def _annotations(
    image: int, objects: Detections, crowd: Flags, complete: frozenset[int]
) -> list[dict[str, Any]]:
    columns = (objects.boxes, objects.labels, objects.scores, crowd)
    return [
        {
            "image_id": image + 1,
            "category_id": label,
            "bbox": [x0, y0, x1 - x0, y1 - y0],
            "area": (x1 - x0) * (y1 - y0),
            "score": score,
            "iscrowd": int(many),
        }
        for (x0, y0, x1, y1), label, score, many in zip(*(c.tolist() for c in columns), strict=True)
        if label in complete
    ]


def _data_set(annotations: list[dict[str, Any]], images: int, labels: list[int]) -> COCO:
    return COCO(
        {
            "images": [{"id": image + 1} for image in range(images)],
            "categories": [{"id": label} for label in labels],
            # The evaluator reads an id of 0 as "unmatched".
            "annotations": [{**box, "id": n} for n, box in enumerate(annotations, start=1)],
        }
    )
