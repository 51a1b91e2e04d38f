"""What people have said about one image: its imported boxes, with its decisions applied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from capsight.core.boxes import Box, iou

SAME_BOX = 0.9
"""From this IoU on, two boxes that people drew with one label are one box."""
SAME_OBJECT = 0.5
"""From this IoU on, a detection shows an object that somebody has already decided on."""


class DecisionKind(StrEnum):
    CONFIRM = "confirm"
    RELABEL = "relabel"
    ADJUST = "adjust"
    ADD = "add"
    REJECT = "reject"
    COMPLETE = "complete"
    PRESENT = "present"
    ABSENT = "absent"
    UNDO = "undo"


@dataclass(frozen=True)
class LabelledBox:
    label: int
    box: Box
    crowd: bool = False
    """A region with many objects, which is neither taught nor scored."""


@dataclass(frozen=True)
class Act:
    """One decision. It names boxes by label and place, so no round or import can orphan it.

    | kind | `before` | `after` | `labels` |
    |---|---|---|---|
    | confirm, add | | the box | |
    | relabel, adjust | the box as it was | the box as it is | |
    | reject | the box | | |
    | complete | | | those that the person looked for |
    | present, absent | | | the one label |
    """

    kind: DecisionKind
    before: LabelledBox | None = None
    after: LabelledBox | None = None
    labels: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Annotation:
    boxes: tuple[LabelledBox, ...] = ()
    rejected: tuple[LabelledBox, ...] = ()
    """Boxes that a person rejected. They are taught as background."""
    replaced: tuple[LabelledBox, ...] = ()
    """Boxes as they were before a person moved or relabelled them."""
    complete: frozenset[int] = frozenset()
    """Labels of which every object has a box. With any of them, the image is gold."""
    present: frozenset[int] = frozenset()
    """Labels that have a box, or that a person said are there."""
    absent: frozenset[int] = frozenset()
    """Labels that are complete without a box, or that a person said are not there."""

    def answers(self, label: int, box: Box) -> bool:
        """Whether people have already settled this detection, so that it must not be offered."""
        if label in self.complete or label in self.absent:
            return True
        known = (*self.boxes, *self.rejected, *self.replaced)
        return _closest(known, LabelledBox(label, box), SAME_OBJECT) is not None


def resolve(
    imported: Iterable[LabelledBox], complete: Iterable[int], acts: Iterable[Act]
) -> Annotation:
    """Apply `acts`, oldest first and without undone ones, to an image's imported boxes."""
    boxes = list(imported)
    rejected: list[LabelledBox] = []
    replaced: list[LabelledBox] = []
    checked = set(complete)
    said: dict[int, bool] = {}
    for act in acts:
        if act.before is not None:
            _discard(boxes, act.before)
            (rejected if act.kind is DecisionKind.REJECT else replaced).append(act.before)
        if act.after is not None:
            if act.before is None:
                _discard(boxes, act.after)
            _discard(rejected, act.after)
            said.pop(act.after.label, None)
            boxes.append(act.after)
        if act.kind is DecisionKind.COMPLETE:
            checked |= act.labels
            said = {label: there for label, there in said.items() if label not in act.labels}
        elif act.kind in (DecisionKind.PRESENT, DecisionKind.ABSENT):
            said |= dict.fromkeys(act.labels, act.kind is DecisionKind.PRESENT)
    boxed = {box.label for box in boxes}
    unboxed = {label for label, there in said.items() if there} - boxed
    checked -= unboxed  # An object that is there without a box must not be taught as background.
    present = boxed | unboxed
    return Annotation(
        tuple(boxes),
        tuple(rejected),
        tuple(replaced),
        frozenset(checked),
        frozenset(present),
        frozenset((checked | said.keys()) - present),
    )


def _closest(boxes: Sequence[LabelledBox], wanted: LabelledBox, least: float) -> LabelledBox | None:
    candidates = [box for box in boxes if box.label == wanted.label]
    if not candidates:
        return None
    overlaps = iou(wanted.box, [box.box for box in candidates])[0]
    return candidates[int(overlaps.argmax())] if overlaps.max() >= least else None


def _discard(boxes: list[LabelledBox], unwanted: LabelledBox) -> None:
    if (match := _closest(boxes, unwanted, SAME_BOX)) is not None:
        boxes.remove(match)
