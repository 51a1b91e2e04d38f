"""How much work a round gets, from the size of its project."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from math import ceil

import torch

from capsight.learning.examples import Example
from capsight.learning.fitting import Schedule
from capsight.learning.sampling import Mix
from capsight.learning.settings import Settings
from capsight.learning.views import MIRROR

CPU_CROP_BUDGET = 1000

_MIRRORED_IMAGES = 200
_GOLD_VIEWS = 8000
"""Large gold sets have variety enough, and share this many views."""
_UPDATE_SHARE = 0.25
_MOST_REPEATS = 15
"""About how often an update draws a changed image, at most."""


class Phase(Enum):
    """With the name of its stage."""

    TEACHER = "Training the teacher"
    STUDENT = "Training with silver boxes"
    FRESH_STUDENT = "Training afresh with silver boxes"
    UPDATE = "Updating the detector"


def with_views(examples: Sequence[Example], settings: Settings) -> list[Example]:
    """Gold images get every view, and a few others their mirror, for the flip term.

    A partly reviewed image teaches as much from one view, which an update need not compute.
    """
    gold = sum(example.gold for example in examples)
    gold_views = min(settings.views, max(2, _GOLD_VIEWS // max(gold, 1)))
    captioned = sorted(example.picture.digest for example in examples if example.captioned)
    mirrored = set(captioned[: min(_MIRRORED_IMAGES, len(captioned) // 8)] * (settings.alpha2 > 0))

    def views(example: Example) -> int:
        if example.gold:
            return gold_views
        return 1 + MIRROR * (example.picture.digest in mirrored)

    return [replace(example, views=views(example)) for example in examples]


def schedule(phase: Phase, examples: Sequence[Example], settings: Settings) -> Schedule:
    reviewed = sum(example.reviewed for example in examples)
    teacher = min(400 + 2 * reviewed, 4000)
    student = min(200 + reviewed + 0.3 * (len(examples) - reviewed), 8000)
    mirrored = 1 if settings.alpha2 else 0
    both = Mix(reviewed=5, unboxed=8, mirrored=mirrored)
    steps, rate, mix = {
        Phase.TEACHER: (teacher, 4e-3, Mix(8, 4 if settings.alpha1 else 0, mirrored)),
        Phase.STUDENT: (student, 3e-3, both),
        Phase.FRESH_STUDENT: (teacher + student, 4e-3, both),
        Phase.UPDATE: _update(examples, mirrored),
    }[phase]
    return Schedule(
        steps=ceil(steps * settings.effort),
        mix=mix,
        alpha1=settings.alpha1,
        alpha2=settings.alpha2,
        absent_weight=settings.absent_weight,
        seed=settings.seed,
        rate=rate,
        # Prototypes of a few gold boxes fit just those, and the refiner would trust them too far.
        prototypes=phase is not Phase.TEACHER,
    )


def _update(examples: Sequence[Example], mirrored: int) -> tuple[float, float, Mix]:
    """Steps, rate and mix. They grow with what has changed, and the rest is replayed.

    People's boxes fill most of a batch: silver boxes hold the detector to its earlier mistakes.
    """
    new = [example for example in examples if example.changed and example.reviewed]
    others = sum(example.changed for example in examples) - len(new)
    boxes = sum(max(len(example.known), 1) for example in new)
    steps = min(120 + 1.2 * boxes, 1500) + min(0.1 * others, 300)

    def places(images: int, most: int) -> int:
        return min(ceil(images * _MOST_REPEATS / steps), most)

    newly, unboxed = places(len(new), 2), places(others, 1)
    lately = places(sum(example.recent and example.reviewed for example in examples), 4)
    mix = Mix(11 - newly - lately, 1, mirrored, newly, unboxed, lately)
    return steps, 2e-3 if boxes > 50 else 1e-3, mix


def crop_budget(settings: Settings, device: torch.device, *, update: bool) -> int | None:
    """How many crops the costly scorers get; none stands for all."""
    usual = CPU_CROP_BUDGET if device.type == "cpu" else None
    budget = usual if settings.crop_budget == "auto" else settings.crop_budget
    return ceil(budget * _UPDATE_SHARE) if budget and update else budget
