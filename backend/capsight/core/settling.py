"""When what people have said about an image settles a mismatch."""

from collections.abc import Collection

from capsight.core.annotations import Annotation
from capsight.core.boxes import Box


def is_settled(annotation: Annotation, label: int, confident: Collection[Box]) -> bool:
    """Whether nothing is left to ask about `label`, whose confident detections are given.

    Either kind of mismatch is settled once people have said whether the label is there: with a
    box, by marking the image complete, or in so many words. "Detected, not in the captions" is
    also settled when every confident detection has been answered. "In the captions, not detected"
    has no confident detection, so rejecting a faint one leaves it open.
    """
    if label in annotation.present or label in annotation.absent:
        return True
    return bool(confident) and all(annotation.answers(label, box) for box in confident)
