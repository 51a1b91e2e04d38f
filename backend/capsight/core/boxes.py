"""Box geometry.

A box is `(x0, y0, x1, y1)`: float pixel corners in the upright image (after EXIF rotation), with
the origin at the top left corner of the top left pixel. Only `capsight.learning` differs: there
the same corners are divided by the image's width and height.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Box = tuple[float, float, float, float]
Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def as_boxes(boxes: ArrayLike) -> Floats:
    """An (N, 4) array, also for no boxes."""
    return np.asarray(boxes, dtype=np.float32).reshape(-1, 4)


def area(boxes: Floats) -> Floats:
    sides = np.maximum(boxes[:, 2:] - boxes[:, :2], 0)
    areas: Floats = sides[:, 0] * sides[:, 1]
    return areas


def intersection(first: Floats, second: Floats) -> Floats:
    """The shared area of every pair, (N, M)."""
    low = np.maximum(first[:, None, :2], second[None, :, :2])
    high = np.minimum(first[:, None, 2:], second[None, :, 2:])
    shared: Floats = np.maximum(high - low, 0).prod(axis=2)
    return shared


def iou(first: ArrayLike, second: ArrayLike) -> Floats:
    """Intersection over union of every pair, (N, M). Boxes without area overlap nothing."""
    a, b = as_boxes(first), as_boxes(second)
    shared = intersection(a, b)
    union = area(a)[:, None] + area(b)[None] - shared
    return (shared / np.maximum(union, 1e-12)).astype(np.float32)
