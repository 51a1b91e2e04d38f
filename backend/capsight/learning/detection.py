"""From the head's outputs to detections."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torchvision.ops import nms

from capsight.core.detections import Detections
from capsight.core.progress import Progress, silent
from capsight.learning.examples import Picture, Tokens
from capsight.learning.geometry import iou
from capsight.learning.head import Head, best_cells
from capsight.learning.views import PLAIN

MOST_DETECTIONS = 100

_BATCH = 16
_CANDIDATES = 40
_PASSES = 2
_PAIRS = 600
_LEAST_SCORE = 0.001
_LEAST_SIDE = 0.002
_VOTING_IOU = 0.7
_SUPPRESSING_IOU = 0.45
"""Below `SAME_OBJECT`, so that a decision on one detection never hides another."""


@torch.no_grad()
def detect_batch(head: Head, tokens: Tensor) -> list[Detections]:
    """Each image's detections, best first, with raw scores."""
    head.eval()
    proposals = head.pyramid(tokens)
    cells = best_cells(proposals, _CANDIDATES)
    candidates = head.candidates(tokens, head.scene(tokens), proposals, cells, _PASSES)
    boxes, scores = candidates.boxes.clamp(0, 1).cpu(), candidates.log_scores.exp().cpu()
    return [_suppress(*image) for image in zip(boxes, scores, strict=True)]


def detect(
    head: Head,
    pictures: Sequence[Picture],
    tokens: Tokens,
    progress: Progress = silent,
    stage: str = "Detecting",
) -> list[Detections]:
    found: list[Detections] = []
    for start in range(0, len(pictures), _BATCH):
        shots = [(picture, PLAIN) for picture in pictures[start : start + _BATCH]]
        found += detect_batch(head, tokens(shots))
        progress(stage, len(found), len(pictures))
    return found


def _suppress(boxes: Tensor, scores: Tensor) -> Detections:
    """Each box becomes the weighted mean of those like it; then suppression per label."""
    real = (boxes[:, 2:] - boxes[:, :2]).amin(dim=1) > _LEAST_SIDE
    boxes, scores = boxes[real], scores[real]
    best, pairs = scores.flatten().topk(min(_PAIRS, scores.numel()))
    best, pairs = best[best > _LEAST_SCORE], pairs[best > _LEAST_SCORE]
    cells, labels = pairs // scores.shape[1], pairs % scores.shape[1]
    votes = (iou(boxes[:, None], boxes) >= _VOTING_IOU)[cells] * scores[:, labels].T  # (pairs, K)
    voted = (votes @ boxes / votes.sum(dim=1, keepdim=True)).clamp(0, 1)
    # Labels are moved apart, so that one suppression serves them all.
    kept = nms(voted + 2 * labels[:, None], best, _SUPPRESSING_IOU)[:MOST_DETECTIONS]
    return Detections(voted[kept].numpy(), labels[kept].numpy(), best[kept].numpy())
