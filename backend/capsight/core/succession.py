"""Merged and removed labels: what the label ids of earlier boxes and rounds mean today."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from capsight.core.annotations import SAME_OBJECT, Act, LabelledBox
from capsight.core.boxes import Ints, iou
from capsight.core.detections import Detections

GONE = -1
"""Stands for a removed label in arrays."""


@dataclass(frozen=True)
class Merge:
    label: int
    into: int | None
    """None if the label was removed."""
    synonyms: bool = False
    """They were two names for one thing, so whoever looked for either looked for both."""
    last_decision_id: int = 0
    """Later decisions are about the merged label."""


@dataclass(frozen=True)
class Succession:
    """It is hashable, to key what is derived from it, and false while no label has left."""

    merges: tuple[Merge, ...] = ()
    """Oldest first."""

    def __bool__(self) -> bool:
        return bool(self.merges)

    @cached_property
    def heirs(self) -> dict[int, int | None]:
        """For each label that has left, today's label, or None if that was removed."""
        heirs: dict[int, int | None] = {}
        for merge in reversed(self.merges):
            heirs[merge.label] = None if merge.into is None else heirs.get(merge.into, merge.into)
        return heirs

    def today(self, label: int) -> int | None:
        return self.heirs.get(label, label)

    def todays(self, labels: Iterable[int]) -> frozenset[int]:
        return frozenset(heir for label in labels if (heir := self.today(label)) is not None)

    def members(self, label: int) -> list[int]:
        """One of today's labels, and then those that were merged into it."""
        return [label, *(former for former, heir in self.heirs.items() if heir == label)]

    def ids(self, labels: ArrayLike) -> Ints:
        """`today` for an array, with `GONE` for None."""
        known, places = np.unique(np.asarray(labels, dtype=np.int64), return_inverse=True)
        heirs = [self.today(label) for label in known.tolist()]
        return np.array([GONE if heir is None else heir for heir in heirs], np.int64)[places]

    def act(self, act: Act) -> Act:
        """In today's labels. A box of a removed label keeps its id."""

        def moved(box: LabelledBox | None) -> LabelledBox | None:
            heir = self.heirs.get(box.label) if box else None
            return box if box is None or heir is None else replace(box, label=heir)

        return Act(act.kind, moved(act.before), moved(act.after), self.todays(act.labels))

    def distinct(self, labels: Sequence[int], boxes: ArrayLike) -> list[int]:
        """Which of one image's detections, best first, remain.

        Those of removed labels go, and so does one whose object was found better under another
        label that is now the same.
        """
        kept: list[int] = []
        corners = np.asarray(boxes, dtype=np.float32)
        grown = set(self.heirs.values())
        for row, label in enumerate(labels):
            if (heir := self.today(label)) is None:
                continue
            earlier = kept if heir in grown else []
            rivals = [n for n in earlier if labels[n] != label and self.today(labels[n]) == heir]
            if not rivals or iou(corners[row], corners[rivals]).max() < SAME_OBJECT:
                kept.append(row)
        return kept

    def detections(
        self, found: Detections, outputs: Sequence[int], label_ids: Sequence[int]
    ) -> Detections:
        """One image's detections, with positions in `outputs` made positions in `label_ids`."""
        labels = [outputs[position] for position in found.labels.tolist()]
        kept = self.distinct(labels, found.boxes)
        positions = [label_ids.index(self.heirs.get(labels[n]) or labels[n]) for n in kept]
        return Detections.of(found.boxes[kept], positions, found.scores[kept])
