"""Labelled, scored boxes of one image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from capsight.core.boxes import Flags, Floats, Ints, as_boxes


@dataclass(frozen=True, eq=False)
class Detections:
    """Parallel arrays. `scores` holds confidences, or quality weights for boxes to train on."""

    boxes: Floats  # (N, 4)
    labels: Ints  # (N,)
    scores: Floats  # (N,)

    def __post_init__(self) -> None:
        count = len(self.boxes)
        shapes = (self.boxes.shape, self.labels.shape, self.scores.shape)
        if shapes != ((count, 4), (count,), (count,)):
            raise ValueError(f"Boxes, labels and scores do not line up: {shapes}")

    @classmethod
    def of(cls, boxes: ArrayLike = (), labels: ArrayLike = (), scores: ArrayLike = 1.0) -> Self:
        """From any sequences. One score stands for all; no arguments give no boxes."""
        corners = as_boxes(boxes)
        spread = np.broadcast_to(np.asarray(scores, dtype=np.float32), len(corners)).copy()
        return cls(corners, np.asarray(labels, dtype=np.int64), spread)

    @classmethod
    def join(cls, parts: Sequence["Detections"]) -> Self:
        everything: list[Detections] = [cls.of(), *parts]
        return cls(
            np.concatenate([part.boxes for part in everything]),
            np.concatenate([part.labels for part in everything]),
            np.concatenate([part.scores for part in everything]),
        )

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, which: Flags | Ints | slice) -> Self:
        return type(self)(self.boxes[which], self.labels[which], self.scores[which])

    def first_of_each_label(self) -> Flags:
        first = np.zeros(len(self), dtype=bool)
        first[np.unique(self.labels, return_index=True)[1]] = True
        return first

    def scaled(self, x: float, y: float) -> Self:
        return replace(self, boxes=self.boxes * np.array([x, y, x, y], dtype=np.float32))

    def rescored(self, scores: ArrayLike) -> Self:
        return self.of(self.boxes, self.labels, scores)
