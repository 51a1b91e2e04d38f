"""Robustness (Chen et al., supplement, Equations 7 to 9).

L_robust = mean_i [JS(c_i, c̄_i) + ‖l_i − l̄_i‖²] between an image and its mirror, over the
detections i whose label the captions give.
"""

import torch
from torch import Tensor

from capsight.learning.geometry import mirrored
from capsight.learning.head import Candidates


def robust_loss(plain: Candidates, mirror: Candidates, given: Tensor) -> Tensor:
    """`mirror` holds the opposite cells of the first images of `plain` and `given`."""
    rows = slice(len(mirror.boxes))
    first, second = _with_background(plain.log_scores[rows]), _with_background(mirror.log_scores)
    middle = ((first + second) / 2).log()
    divergence = (first * (first.log() - middle) + second * (second.log() - middle)).sum(-1) / 2

    boxes = plain.boxes[rows]
    sides = (boxes[..., 2:] - boxes[..., :2]).detach().repeat(1, 1, 2).clamp(min=0.05)
    distance = (((boxes - mirrored(mirror.boxes)) / sides) ** 2).mean(dim=-1)

    score, label = first[..., :-1].detach().max(dim=-1)
    counts = score * given[rows].gather(1, label)
    return (counts * (divergence + distance)).sum() / counts.sum().clamp(min=1)


def _with_background(log_scores: Tensor) -> Tensor:
    scores = log_scores.exp()
    return torch.cat([scores, 1 - scores.sum(dim=-1, keepdim=True)], dim=-1).clamp(min=1e-7)
