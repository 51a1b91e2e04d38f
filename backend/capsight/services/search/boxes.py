"""More like this box: the detected objects whose features are nearest to a box's."""

import numpy as np

from capsight.core.annotations import SAME_BOX, SAME_OBJECT
from capsight.core.boxes import Box, Flags, Floats, Ints, area, as_boxes, intersection, iou
from capsight.core.detections import Detections
from capsight.core.errors import ConflictError
from capsight.db.tables import Image
from capsight.services.home import Home
from capsight.services.rounds.vectors import RoundVectors

MOST_OBJECTS = 500
_CANDIDATES = 3 * MOST_OBJECTS
_PART = 0.8
"""A box with this share of it inside another of its label shows the same object."""


def nearest_objects(
    home: Home, vectors: RoundVectors, image: Image, box: Box, allowed: Flags
) -> tuple[Ints, Floats]:
    """Rows of `vectors.found`, one for each object but the example's, and their cosines."""
    own = vectors.found_in(image.id)
    overlaps = iou(box, vectors.found.boxes[own])[0]
    if overlaps.max(initial=0) >= SAME_BOX:
        look = vectors.looks[own][overlaps.argmax()]
    elif (described := vectors.describe(home, image, [box])) is not None:
        look = described[0]
    else:
        raise ConflictError(
            f"The features of {image.path} are not in the cache, so its boxes cannot be compared. "
            "Press Update to compute them."
        )
    allowed = allowed.copy()
    allowed[own] &= overlaps < SAME_OBJECT
    cosines = vectors.looks.cosines(look)
    rows = np.flatnonzero(allowed)
    if len(rows) > _CANDIDATES:
        rows = np.sort(rows[np.argpartition(-cosines[rows], _CANDIDATES)[:_CANDIDATES]])
    by_image = np.split(rows, np.flatnonzero(np.diff(vectors.found_image_ids[rows])) + 1)
    rows = np.concatenate(
        [part if len(part) < 2 else part[_distinct(vectors.found[part])] for part in by_image]
    )
    rows = rows[np.argsort(-cosines[rows], kind="stable")[:MOST_OBJECTS]]
    return rows, cosines[rows]


def _distinct(found: Detections) -> list[int]:
    """Of one image's detections, most confident first: those that show a new object."""
    boxes = as_boxes(found.boxes)
    sizes, shared = area(boxes), intersection(boxes, boxes)
    same = shared >= SAME_OBJECT * (sizes[:, None] + sizes - shared)
    nested = shared >= _PART * np.minimum(sizes[:, None], sizes)
    kept: list[int] = []
    for row, twins in enumerate((same | nested & (found.labels[:, None] == found.labels)).tolist()):
        if not any(twins[other] for other in kept):
            kept.append(row)
    return kept
