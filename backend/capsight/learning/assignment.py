"""Which cells learn which box."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsight.learning.examples import Targets
from capsight.learning.geometry import iou
from capsight.learning.pyramid import Proposals, Pyramid

CELLS_PER_BOX = 10


@dataclass(frozen=True)
class Assignment:
    positive: Tensor  # (B, N), bool
    target: Tensor  # (B, N): the box that a cell learns, or else the one that it overlaps most
    overlap: Tensor  # (B, N): the IoU of the cell's box with that one
    quality: Tensor  # (B, N): what objectness should be; 0 for other cells


@torch.no_grad()
def assign(pyramid: Pyramid, proposals: Proposals, targets: Targets) -> Assignment:
    """Give each box the ten cells inside it with the best objectness^0.5 × IoU^4."""
    boxes = targets.boxes[:, :, None]  # (B, M, 1, 4)
    overlaps = iou(boxes, proposals.boxes[:, None])  # (B, M, N)
    # A box smaller than a cell holds no centre, so every box counts as at least one cell wide.
    half = ((boxes[..., 2:] - boxes[..., :2]) / 2).clamp(min=0.51 / pyramid.grid)
    middle = (boxes[..., 2:] + boxes[..., :2]) / 2
    inside = ((pyramid.centres - middle).abs() < half).all(dim=-1) & (targets.weights > 0)[
        ..., None
    ]
    fitness = (proposals.objectness.sigmoid()[:, None].sqrt() * overlaps**4 + 1e-12) * inside

    best = fitness.topk(min(CELLS_PER_BOX, fitness.shape[2]), dim=2).indices
    chosen = torch.zeros_like(inside).scatter(2, best, True) & inside
    target = (overlaps + chosen).max(dim=1, keepdim=True).indices  # (B, 1, N)
    chosen &= torch.zeros_like(chosen).scatter(1, target, True)

    fitness = fitness * chosen
    ceiling = (overlaps * chosen).amax(dim=2, keepdim=True)
    quality = fitness / fitness.amax(dim=2, keepdim=True).clamp(min=1e-12) * ceiling
    return Assignment(
        chosen.any(dim=1), target[:, 0], overlaps.gather(1, target)[:, 0], quality.amax(dim=1)
    )
