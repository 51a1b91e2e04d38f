"""Which detection found which true box, by COCO's rule at IoU 0.5."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Floats, Ints, area, intersection, iou
from capsight.core.detections import Detections
from capsight.evaluation.average_precision import Truth

HIT = 0.5
NOTHING = -1


@dataclass(frozen=True, eq=False)
class Matches:
    """All images' boxes in a row: image after image, and an image's detections best first.

    Left out are crowds, detections that only found a crowd, and labels that nobody looked for.
    """

    images: int
    true: Detections  # (T,)
    true_image: Ints  # (T,)
    found: Detections  # (F,)
    found_image: Ints  # (F,)
    hit: Ints  # (F,): the row of `true` that it found, or NOTHING

    def by_image(self) -> Iterator[tuple[Ints, Ints]]:
        """The rows of `found` and of `true` that belong to each image."""
        edges = np.arange(self.images + 1)
        found, true = self.found_image.searchsorted(edges), self.true_image.searchsorted(edges)
        for n in range(self.images):
            yield np.arange(found[n], found[n + 1]), np.arange(true[n], true[n + 1])


def match(truths: Sequence[Truth], detections: Sequence[Detections]) -> Matches:
    true, found, hits, before = [], [], [np.zeros(0, np.int64)], 0
    for truth, detected in zip(truths, detections, strict=True):
        objects, kept, hit = _match_image(truth, detected)
        true.append(objects)
        found.append(kept)
        hits.append(np.where(hit == NOTHING, NOTHING, hit + before))
        before += len(objects)
    images = np.arange(len(truths), dtype=np.int64)
    return Matches(
        len(truths),
        Detections.join(true),
        images.repeat([*map(len, true)]),
        Detections.join(found),
        images.repeat([*map(len, found)]),
        np.concatenate(hits),
    )


def greedily(overlaps: Floats) -> Ints:
    """Each row in turn takes the free column that it overlaps most, if that makes a hit."""
    taken = np.full(len(overlaps), NOTHING, dtype=np.int64)
    free = np.ones(overlaps.shape[1], dtype=bool)
    for row in np.flatnonzero((overlaps >= HIT).any(axis=1)):
        offered = overlaps[row] * free
        column = len(offered) - 1 - offered[::-1].argmax()  # COCO gives a tie to the later box.
        if offered[column] >= HIT:
            taken[row], free[column] = column, False
    return taken


def _match_image(truth: Truth, found: Detections) -> tuple[Detections, Detections, Ints]:
    def scored(boxes: Detections) -> Detections:
        return boxes[np.array([label in truth.complete for label in boxes.labels.tolist()], bool)]

    objects, crowds = scored(truth.objects[~truth.crowd]), scored(truth.objects[truth.crowd])
    found = scored(found[np.argsort(-found.scores, kind="stable")])
    hit = greedily(iou(found.boxes, objects.boxes) * (found.labels[:, None] == objects.labels))
    inside = intersection(found.boxes, crowds.boxes) / np.maximum(area(found.boxes), 1e-12)[:, None]
    in_crowd = ((inside >= HIT) & (found.labels[:, None] == crowds.labels)).any(axis=1)
    kept = (hit != NOTHING) | ~in_crowd
    return objects, found[kept], hit[kept]
