"""Choosing one box from SAM's masks. Importing this does not load torch."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from capsight.core.boxes import Box, Floats, area, as_boxes, iou

SPECK = 0.1
"""A patch smaller than this share of a mask's largest is no part of the object."""
NEARLY_AS_GOOD = 0.7
"""A click means the largest mask with this share of the best quality: a person, not a sleeve."""
RELATED = 0.25
"""The least IoU with a rough box, which may thus have twice the object's width and height."""


def tight_box(masks: Floats, qualities: Floats, prompt: Sequence[float]) -> Box | None:
    """From logits (K, side, side), for a point or a box. Both it and the answer are fractions.

    The answer holds the point, or overlaps the box. If no mask gives such a box, there is none.
    """
    boxes = as_boxes([_bounds(mask) for mask in masks])
    qualities = np.maximum(qualities, 1e-6)
    if len(prompt) == 2:
        slack = 1 / masks.shape[-1]
        near = (boxes[:, :2] - slack <= prompt) & (boxes[:, 2:] + slack >= prompt)
        qualities = qualities * (near.all(axis=1) & (area(boxes) > 0))
        merit = area(boxes) * (qualities > NEARLY_AS_GOOD * qualities.max())
    else:
        overlap = iou(prompt, boxes)[0]
        merit = qualities * overlap * (overlap >= RELATED)
    x0, y0, x1, y1 = boxes[merit.argmax()].tolist()
    return (x0, y0, x1, y1) if merit.max() > 0 else None


def _bounds(logits: Floats) -> Box:
    """Of the mask without its specks. An edge lies where the logits cross 0, between two cells."""
    patches, count = ndimage.label(logits > 0, np.ones((3, 3)))
    if not count:
        return (0, 0, 0, 0)
    sizes = np.bincount(patches.ravel())
    kept = sizes >= SPECK * sizes[1:].max()
    kept[0] = True
    cleaned = np.where(kept[patches], logits, -np.abs(logits))
    (x0, x1), (y0, y1) = _extent(cleaned.max(axis=0)), _extent(cleaned.max(axis=1))
    return (x0, y0, x1, y1)


def _extent(profile: Floats) -> tuple[float, float]:
    def start(values: Floats) -> float:
        first = int((values > 0).argmax())
        if first == 0:
            return 0.0
        inside, outside = values[first], values[first - 1]
        return float(first + 0.5 - inside / (inside - outside)) / len(values)

    return start(profile), 1 - start(profile[::-1])
