"""What people have claimed about an image, and its name as a flag."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from capsight.core.annotations import SAME_OBJECT, Annotation
from capsight.core.boxes import Box, iou
from capsight.core.detections import Detections

KEY = r"^[0-9]{1,9}-(box|rejection|absence)-[0-9]{1,9}(_[0-9]{1,9}){0,4}$"

_NEARBY = 0.2
"""From this IoU with a box of its label, a rejected box was a poor copy of it."""


class Subject(IntEnum):
    BOX = 0
    REJECTION = 1
    ABSENCE = 2


@dataclass(frozen=True)
class Claim:
    """That an object is in this box, or that it is not. An absence has the likeliest box."""

    image_id: int
    subject: Subject
    label_id: int
    box: Box

    @property
    def key(self) -> str:
        tenths = () if self.subject is Subject.ABSENCE else self.box
        place = "".join(f"_{max(round(10 * corner), 0)}" for corner in tenths)
        return f"{self.image_id}-{self.subject.name.lower()}-{self.label_id}{place}"


def claims_of(
    image_id: int, said: Annotation, absent: Sequence[int], detected: Detections
) -> list[Claim]:
    """`absent` are the labels that a decision called so. `detected` is sorted, best first.

    Crowd regions claim too little to be judged. So does a refusal where a person has a box: that
    says which box or label is the better one, and not that nothing is there.
    """
    claims = [
        Claim(image_id, Subject.BOX, one.label, one.box) for one in said.boxes if not one.crowd
    ]
    claims += [
        Claim(image_id, Subject.REJECTION, one.label, one.box)
        for one in said.rejected
        if not _is_boxed(said, one.label, one.box)
    ]
    for label in sorted(said.absent.intersection(absent)):
        rejected = [one.box for one in said.rejected if one.label == label]
        for x0, y0, x1, y1 in detected.boxes[detected.labels == label].astype(float).round(2):
            box = (float(x0), float(y0), float(x1), float(y1))
            if not _is_boxed(said, label, box) and not (iou(box, rejected) >= SAME_OBJECT).any():
                claims.append(Claim(image_id, Subject.ABSENCE, label, box))
                break
    return list({claim.key: claim for claim in claims}.values())


def _is_boxed(said: Annotation, label: int, box: Box) -> bool:
    overlaps = iou(box, [one.box for one in said.boxes])[0]
    least = [
        SAME_OBJECT if one.label != label else 0 if one.crowd else _NEARBY for one in said.boxes
    ]
    return bool(np.any(overlaps > least))
