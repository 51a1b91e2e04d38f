"""The training loop."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from math import ceil, cos, pi
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from capsight.core.progress import Progress, silent
from capsight.learning.checkpoints import Checkpoint, Losses
from capsight.learning.examples import Example, Tokens, collate
from capsight.learning.head import Head, best_cells
from capsight.learning.losses.coarse import coarse_loss
from capsight.learning.losses.fine import fine_loss
from capsight.learning.losses.robust import robust_loss
from capsight.learning.prototypes import prototypes
from capsight.learning.sampling import Drawn, Mix, Sampler
from capsight.learning.storage import cache_key

CHECKPOINT_SECONDS = 5
CANDIDATES = 12
"""Refined boxes of each image in a step."""

_CURVE_POINTS = 60
_METHOD = 3
"""Raised with any change to a step, so that no older checkpoint is resumed."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    mix: Mix
    alpha1: float
    alpha2: float
    absent_weight: float
    seed: int
    rate: float
    prototypes: bool = True


def fit(
    head: Head,
    examples: Sequence[Example],
    tokens: Tokens,
    schedule: Schedule,
    checkpoints: Path,
    progress: Progress = silent,
    stage: str = "Training",
) -> Losses:
    """Train `head` in place.

    Every step has its own seed, so a run that resumes from the folder `checkpoints` ends exactly
    as an unbroken one. The folder must belong to these `tokens` alone.
    """
    sampler = Sampler(examples, schedule.mix)
    finding = [*head.pyramid.parameters(), *head.refiner.parameters()]
    optimizer = torch.optim.AdamW(
        [
            {"params": finding, "weight_decay": 0.2},
            {"params": head.classifier.parameters(), "weight_decay": 0.05},
        ],
        fused=True,
    )
    key = cache_key(version("capsight"), _METHOD, head.state_dict(), examples, schedule)
    checkpoint = Checkpoint(checkpoints / f"{key}.safetensors", head, optimizer)
    first, losses = checkpoint.restore()
    if schedule.prototypes and not first:
        head.refiner.prototypes = prototypes(examples, tokens, head.refiner.prototypes)
    every = ceil(schedule.steps / _CURVE_POINTS)
    saved = time.monotonic()
    head.train()
    for step in range(first, schedule.steps):
        progress(stage, step, schedule.steps)
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(random.integers(2**62))
        terms = _terms(head, *sampler.draw(random), tokens, schedule)
        done = step / schedule.steps
        # The caption terms act on the detector's own guesses, so they come in as those improve.
        ramp = min(1, 3 * done)
        factors = {"coarse": schedule.alpha1 * ramp, "robust": schedule.alpha2 * ramp}
        optimizer.zero_grad()
        torch.stack([factors.get(name, 1) * term for name, term in terms.items()]).sum().backward()
        torch.nn.utils.clip_grad_norm_(finding, 5)
        for group in optimizer.param_groups:  # a short warm-up, then half a cosine
            group["lr"] = schedule.rate * min(1, 0.05 + 20 * done) * (1 + cos(pi * done)) / 2
        optimizer.step()
        losses.add({name: term.item() for name, term in terms.items()})
        if (schedule.steps - 1 - step) % every == 0:
            losses.mark(step + 1)
        if step + 1 == schedule.steps or time.monotonic() > saved + CHECKPOINT_SECONDS:
            checkpoint.save(step + 1, losses)
            saved = time.monotonic()
    progress(stage, schedule.steps, schedule.steps)
    head.eval()
    return losses


def _terms(
    head: Head, batch: Drawn, mirrors: Drawn, tokens: Tokens, schedule: Schedule
) -> dict[str, Tensor]:
    features = tokens([(example.picture, view) for example, view in batch + mirrors])
    targets = collate(batch, head.labels, features.device)
    # Each image loses some channels, so that no part leans on a few of them.
    features = features * functional.dropout(torch.ones_like(features[:, :1, :1]), 0.15)
    proposals = head.pyramid(features)
    plain, mirror = slice(len(batch)), slice(len(batch), None)
    cells = best_cells(proposals[plain], CANDIDATES)
    scene = head.scene(features[plain])
    found = head.candidates(features[plain], scene, proposals[plain], cells)
    terms = fine_loss(head, features[plain], scene, proposals[plain], found, targets)
    if schedule.alpha1:
        terms["coarse"] = coarse_loss(found, targets, schedule.absent_weight)
    if mirrors:
        opposite = head.pyramid.opposite[cells[: len(mirrors)]]
        scene = head.scene(features[mirror])
        mirrored = head.candidates(features[mirror], scene, proposals[mirror], opposite)
        terms["robust"] = robust_loss(found, mirrored, targets.given)
    return terms
