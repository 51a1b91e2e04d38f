"""Label consistency (Chen et al., supplement, Equations 5 and 6).

L_coarse = −Σ_p e_p · log max_i c_ip, where e_p says whether the captions give label p and c_ip is
detection i's score for it.
"""

import torch
from torch import Tensor

from capsight.learning.examples import Targets
from capsight.learning.head import Candidates


def coarse_loss(found: Candidates, targets: Targets, absent_weight: float) -> Tensor:
    """With `absent_weight`, labels that captions leave out are pushed down, as weak evidence."""
    # Objectness is held fixed: a caption says what is there, and nothing of how well a box fits.
    scores = found.objectness.detach()[..., None] + found.classes[..., :-1]
    best = scores.amax(dim=1)  # (B, labels)
    boxed = torch.zeros_like(best).scatter_add(1, targets.labels, targets.weights) > 0
    absent = ~targets.given & ~boxed & targets.captioned[:, None]
    missing = -(best * targets.given).sum()
    surplus = -(torch.log1p(-best.exp().clamp(max=0.999)) * absent).sum()
    images = (targets.captioned | targets.given.any(dim=1)).sum().clamp(min=1)
    return (missing + absent_weight * surplus) / images
