"""What the detector is taught about an image, and a batch of that as tensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from capsight.core.boxes import Floats, as_boxes
from capsight.core.detections import Detections
from capsight.learning.views import View


@dataclass(frozen=True)
class Picture:
    path: Path
    digest: str


Shot = tuple[Picture, int]
"""A picture and the number of one of its views."""

Tokens = Callable[[Sequence[Shot]], Tensor]
"""Gives the features of shots, (B, grid, grid, channels), on the training device."""


@dataclass(frozen=True, eq=False)
class Example:
    """Boxes are fractions of the image, and labels are positions in the model's output."""

    picture: Picture
    views: int = 1
    """How many of its views are cached."""
    known: Detections = field(default_factory=Detections.of)
    """People's boxes. Their weight is 1."""
    silver: Detections = field(default_factory=Detections.of)
    """With weights. Before the teacher has chosen its own, those that decisions have spread to."""
    rejected: Detections = field(default_factory=Detections.of)
    denied: Detections = field(default_factory=Detections.of)
    """Detections that a rejection or a relabelling has spread to, with weights."""
    replaced: Detections = field(default_factory=Detections.of)
    """Boxes as they were before a person moved or relabelled them. They never become silver."""
    crowds: Floats = field(default_factory=lambda: as_boxes([]))
    settled: frozenset[int] = frozenset()
    """Labels that have no object here besides `known`: the complete ones and the absent ones."""
    given: frozenset[int] = frozenset()
    """Labels that the captions give or a person said are there, less those that a person denied."""
    captioned: bool = False
    gold: bool = False
    changed: bool = False
    """There is something to teach here that the round which is continued was not taught."""
    recent: bool = False
    """People worked on it in the last few rounds, which are too short to have taught it fully."""

    @property
    def reviewed(self) -> bool:
        return bool(len(self.known) or len(self.rejected) or self.settled)


@dataclass(frozen=True)
class Targets:
    """A batch, padded with boxes of no area and no weight."""

    boxes: Tensor  # (B, M, 4)
    labels: Tensor  # (B, M)
    weights: Tensor  # (B, M)
    rejected: Tensor  # (B, R, 4)
    rejected_labels: Tensor  # (B, R)
    rejected_weights: Tensor  # (B, R)
    ignored: Tensor  # (B, I, 4): crowds, and objects that the view cuts off
    settled: Tensor  # (B, labels), bool
    given: Tensor  # (B, labels), bool
    captioned: Tensor  # (B,), bool


def collate(batch: Sequence[tuple[Example, int]], labels: int, device: torch.device) -> Targets:
    """The targets of examples, each as its numbered view shows it."""
    columns: list[list[Tensor]] = [[] for _ in range(7)]
    settled = torch.zeros(len(batch), labels, dtype=torch.bool)
    given = torch.zeros_like(settled)
    for row, (example, number) in enumerate(batch):
        view = View.numbered(example.picture.digest, number)
        taught = Detections.join([example.known, example.silver])
        boxes, whole = view.place(taught.boxes)
        wrong = Detections.join([example.rejected, example.denied])
        rejected, shown = view.place(wrong.boxes)
        ignored = np.concatenate([view.place(example.crowds)[0], boxes[~whole]])
        arrays = (
            *(boxes[whole], taught.labels[whole], taught.scores[whole]),
            *(rejected[shown], wrong.labels[shown], wrong.scores[shown], ignored),
        )
        for column, array in zip(columns, arrays, strict=True):
            column.append(torch.from_numpy(array))
        settled[row, list(example.settled)] = True
        given[row, list(example.given)] = True
    captioned = torch.tensor([example.captioned for example, _ in batch])
    tensors = (*map(_padded, columns), settled, given, captioned)
    return Targets(*(tensor.to(device) for tensor in tensors))


def _padded(rows: list[Tensor]) -> Tensor:
    """Stacked, at least one wide, so that reductions over a row always work."""
    one = rows[0].new_zeros((1, *rows[0].shape[1:]))
    return pad_sequence([*rows, one], batch_first=True)[:-1]
