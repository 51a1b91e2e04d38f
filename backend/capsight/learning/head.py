"""The factored head: where an object is, and what it is, are learned apart.

The pyramid proposes class-free boxes, the refiner tightens the best of them, and a linear layer
names each from the tokens inside it. A detection's score is objectness × class probability. Few
boxes suffice because the labels share nearly all the weights that find objects.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from capsight.learning.geometry import iou
from capsight.learning.pooling import pool
from capsight.learning.pyramid import Proposals, Pyramid
from capsight.learning.refiner import Refiner, Scene

_SHORTLIST = 150
_SAME_PROPOSAL = 0.6
_REPEAT_PENALTY = 3.0
_PYRAMID_SAY = 0.3
"""Objectness is the refiner's estimate times the pyramid's to this power."""


@dataclass(frozen=True)
class Candidates:
    """K refined and named boxes of each image."""

    starts: Tensor  # (B, K, 4), before refinement
    boxes: Tensor  # (B, K, 4)
    fit: Tensor  # (B, K), the refiner's logits
    objectness: Tensor  # (B, K), log-probabilities
    classes: Tensor  # (B, K, labels + 1), log-probabilities; the last is background

    @property
    def log_scores(self) -> Tensor:
        """(B, K, labels)"""
        return self.objectness[..., None] + self.classes[..., :-1]


class Head(nn.Module):
    def __init__(self, grid: int, channels: int, labels: int) -> None:
        super().__init__()
        self.labels = labels
        self.pyramid = Pyramid(grid, channels)
        self.refiner = Refiner(channels, labels)
        self.classifier = nn.Linear(2 * channels, labels + 1)
        nn.init.zeros_(self.classifier.weight)
        nn.init.zeros_(self.classifier.bias)

    def classify(self, tokens: Tensor, boxes: Tensor) -> Tensor:
        """Log-probabilities (B, K, labels + 1), from a box's tokens and a bit of the scene."""
        inside = functional.normalize(pool(tokens, boxes.detach().clamp(0, 1), 0.22), dim=-1)
        return functional.log_softmax(self._logits(tokens, inside), dim=-1)

    def scene(self, tokens: Tensor) -> Scene:
        unit = functional.normalize(tokens, dim=-1)
        with torch.no_grad():
            chances = self._logits(tokens, unit.flatten(1, 2))[..., :-1].softmax(dim=-1)
        return self.refiner.scene(unit, chances)

    def refine(self, tokens: Tensor, scene: Scene, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Better boxes, and the logits of their fit."""
        boxes = boxes.detach().clamp(0, 1)
        with torch.no_grad():
            chances = self.classify(tokens, boxes)[..., :-1].softmax(dim=-1)
        refined: tuple[Tensor, Tensor] = self.refiner(scene, boxes, chances)
        return refined

    def candidates(
        self, tokens: Tensor, scene: Scene, proposals: Proposals, cells: Tensor, passes: int = 1
    ) -> Candidates:
        """The proposals at `cells` (B, K), refined `passes` times."""
        starts = proposals.boxes.take_along_dim(cells[..., None], dim=1).detach()
        boxes, fit = self.refine(tokens, scene, starts)
        for _ in range(passes - 1):
            boxes, fit = self.refine(tokens, scene, boxes)
        proposed = functional.logsigmoid(proposals.objectness.gather(1, cells))
        objectness = _PYRAMID_SAY * proposed + functional.logsigmoid(fit)
        return Candidates(starts, boxes, fit, objectness, self.classify(tokens, boxes))

    def _logits(self, tokens: Tensor, looks: Tensor) -> Tensor:
        """(B, K, labels + 1), for unit vectors (B, K, channels) of the images with `tokens`."""
        own, around = self.classifier.weight.chunk(2, dim=1)
        whole = functional.normalize(tokens.mean(dim=(1, 2)), dim=-1)
        setting = functional.linear(whole, 3 * around, self.classifier.bias)
        return functional.linear(looks, 10 * own) + setting[:, None]


@torch.no_grad()
def best_cells(proposals: Proposals, count: int) -> Tensor:
    """The `count` cells (B, count) with the best objectness, less for repeating a box."""
    scores, cells = proposals.objectness.topk(min(_SHORTLIST, proposals.objectness.shape[1]))
    boxes = proposals.boxes.take_along_dim(cells[..., None], dim=1).clamp(0, 1)
    repeats = iou(boxes[:, :, None], boxes[:, None]).triu(1).amax(dim=1) > _SAME_PROPOSAL
    ranks = (scores - _REPEAT_PENALTY * repeats).topk(min(count, cells.shape[1])).indices
    return cells.gather(1, ranks)
