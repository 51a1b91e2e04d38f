"""Box consistency, with Hazra and Dasgupta's quality weights (their Equation 4).

L_fine = Σ_i α_i Σ_j L_ij: every term j of box i is multiplied by that box's weight, which is 1 for
people's boxes. Terms are divided by sums that leave the weights out, so a doubtful box counts less.
"""

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from capsight.core.annotations import SAME_OBJECT
from capsight.learning.assignment import assign
from capsight.learning.examples import Targets
from capsight.learning.geometry import area, iou
from capsight.learning.head import Candidates, Head
from capsight.learning.losses.background import trust
from capsight.learning.pyramid import Proposals
from capsight.learning.refiner import Scene

_JITTERED = 10
_MOST_JITTER = 0.35
_WITHIN_REACH = 0.25
_NEVER = -1e4


def fine_loss(
    head: Head,
    tokens: Tensor,
    scene: Scene,
    proposals: Proposals,
    found: Candidates,
    targets: Targets,
) -> dict[str, Tensor]:
    return {
        **_pyramid_terms(head, tokens, proposals, targets),
        **_refiner_terms(head, tokens, scene, found, targets),
        "class": _class_term(head, tokens, found, targets),
    }


def _pyramid_terms(
    head: Head, tokens: Tensor, proposals: Proposals, targets: Targets
) -> dict[str, Tensor]:
    """GIoU on the assigned cells, and the quality focal loss on objectness."""
    match = assign(head.pyramid, proposals, targets)
    weight = targets.weights.gather(1, match.target)  # (B, N)
    mass = match.quality.sum().clamp(min=1)

    wanted = targets.boxes.take_along_dim(match.target[..., None], dim=1)[match.positive]
    misfit = generalized_box_iou_loss(proposals.boxes[match.positive], wanted)
    box = (misfit * (match.quality * weight)[match.positive]).sum() / mass

    others = trust(head, tokens, proposals.boxes, match.overlap, weight, targets)
    entropy = functional.binary_cross_entropy_with_logits(
        proposals.objectness, match.quality, reduction="none"
    )
    focus = (proposals.objectness.sigmoid() - match.quality) ** 2
    objectness = (torch.where(match.positive, weight, others) * focus * entropy).sum() / mass
    return {"box": 2 * box, "objectness": objectness}


def _refiner_terms(
    head: Head, tokens: Tensor, scene: Scene, found: Candidates, targets: Targets
) -> dict[str, Tensor]:
    """GIoU and the fit estimate, on the candidates and on jittered copies of the targets.

    The pyramid soon fits its training images too well to show the refiner real mistakes.
    """
    jittered = _jittered(targets)
    restored, restored_fit = head.refine(tokens, scene, jittered)
    starts = torch.cat([found.starts.clamp(0, 1), jittered], dim=1)
    boxes = torch.cat([found.boxes, restored], dim=1)
    fit = torch.cat([found.fit, restored_fit], dim=1)

    overlap, target = _nearest(starts, targets)
    weight = targets.weights.gather(1, target)
    trusted = trust(head, tokens, starts, overlap, weight, targets) * (area(starts) > 0)
    near = (overlap > _WITHIN_REACH) & (trusted > 0)
    wanted = targets.boxes.take_along_dim(target[..., None], dim=1)
    misfit = generalized_box_iou_loss(boxes[near], wanted[near])
    refined = (misfit * (trusted.minimum(weight))[near]).sum() / near.sum().clamp(min=1)

    reached, _ = _nearest(boxes, targets)
    goodness = ((reached - 0.25) / 0.6).clamp(0, 1)
    entropy = functional.binary_cross_entropy_with_logits(fit, goodness, trusted, reduction="sum")
    return {"refined_box": 2 * refined, "fit": entropy / (trusted > 0).sum().clamp(min=1)}


def _class_term(head: Head, tokens: Tensor, found: Candidates, targets: Targets) -> Tensor:
    """Cross entropy on the targets, on the rejected boxes and on the candidates."""
    count = (targets.weights > 0).sum().clamp(min=1)
    named = head.classify(tokens, targets.boxes).gather(2, targets.labels[..., None])[..., 0]
    taught = -(named * targets.weights).sum() / count

    denied = head.classify(tokens, targets.rejected).gather(2, targets.rejected_labels[..., None])
    denial = -torch.log1p(-denied[..., 0].exp().clamp(max=0.999))
    rejected = (denial * targets.rejected_weights).sum() / count

    overlap, target = _nearest(found.boxes, targets)
    weight = targets.weights.gather(1, target)
    hit = overlap >= SAME_OBJECT
    empty = trust(head, tokens, found.boxes, overlap, weight, targets) > 0
    miss = empty & (overlap < _WITHIN_REACH)
    on = found.classes.gather(2, targets.labels.gather(1, target)[..., None])[..., 0]
    # A candidate away from every box is background, or has a label that nobody looked for.
    excluded = functional.pad(targets.settled, (0, 1))[:, None]
    away = found.classes.masked_fill(excluded, _NEVER).logsumexp(dim=-1)
    share = found.objectness.detach().exp() * (hit | miss)
    proposed = -(share * torch.where(hit, on * weight, away)).sum() / share.sum().clamp(min=1)
    return (taught + proposed) / 2 + rejected


def _nearest(boxes: Tensor, targets: Targets) -> tuple[Tensor, Tensor]:
    """Each box's highest IoU with a target, and that target."""
    overlap, target = iou(boxes.detach().clamp(0, 1)[:, :, None], targets.boxes[:, None]).max(dim=2)
    return overlap, target


def _jittered(targets: Targets) -> Tensor:
    """Targets with their sides moved at random. Labels that are rare in the batch come oftener."""
    real = (targets.weights > 0).float()
    counts = real.new_zeros(targets.given.shape[1]).index_add(
        0, targets.labels.flatten(), real.flatten()
    )
    odds = real * counts[targets.labels].clamp(min=1) ** -0.5 + 1e-9
    chosen = torch.multinomial(odds, _JITTERED, replacement=True)
    boxes = targets.boxes.take_along_dim(chosen[..., None], dim=1)
    sides = (boxes[..., 2:] - boxes[..., :2]).repeat(1, 1, 2)
    noise = torch.randn_like(boxes) * torch.rand_like(boxes[..., :1]) * _MOST_JITTER
    first, second = (boxes + sides * noise).clamp(0, 1).split(2, dim=-1)
    return torch.cat([first.minimum(second), first.maximum(second)], dim=-1)
