"""Where a box that matches nothing may be taught as wrong."""

import torch
from torch import Tensor

from capsight.core.annotations import SAME_OBJECT
from capsight.learning.examples import Targets
from capsight.learning.geometry import area, intersection, iou
from capsight.learning.head import Head

_LOOSE_BOX = 0.4


@torch.no_grad()
def trust(
    head: Head, tokens: Tensor, boxes: Tensor, overlap: Tensor, weight: Tensor, targets: Targets
) -> Tensor:
    """From 0 to 1 for each box (B, K): how surely the targets tell all there is to know about it.

    `overlap` and `weight` belong to the nearest target. A loose box on a target is judged by that
    target. Elsewhere an object may simply be unconfirmed, unless the place is surely empty.
    """
    shared = intersection(boxes[:, :, None], targets.ignored[:, None]).amax(dim=2)
    ignored = (shared > 0.5 * area(boxes)) & (overlap < SAME_OBJECT)
    on_rejected = iou(boxes[:, :, None], targets.rejected[:, None]) >= SAME_OBJECT
    rejected = (on_rejected * targets.rejected_weights[:, None]).amax(dim=2)
    elsewhere = torch.maximum(_settled(head, tokens, boxes, targets), rejected)
    return torch.where(overlap >= _LOOSE_BOX, weight, elsewhere) * ~ignored


def _settled(head: Head, tokens: Tensor, boxes: Tensor, targets: Targets) -> Tensor:
    """The chance that a box's label is one that people settled in its image."""
    everything = targets.settled.all(dim=1)
    chance = everything[:, None].float().repeat(1, boxes.shape[1])
    partly = targets.settled.any(dim=1) & ~everything
    if partly.any():
        labels = head.classify(tokens[partly], boxes[partly])[..., :-1].softmax(dim=-1)
        chance[partly] = (labels * targets.settled[partly, None]).sum(dim=-1)
    return chance
