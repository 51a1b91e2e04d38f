"""SigLIP, which compares a crop with the labels' names and so needs no box of a label."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

from capsight.core.boxes import Floats
from capsight.core.progress import Progress
from capsight.learning.devices import pick_device
from capsight.learning.extractor.terms import words
from capsight.learning.scorers.crops import Crop, embed
from capsight.learning.siglip import Siglip
from capsight.learning.storage import cache_key, load_cached, save_tensors

_CPU_PIXELS = 160
_PIXELS = 224
_NOTHING = ("a blurry background", "a wall", "the ground", "the sky")
"""Rival names, so that a crop of nothing need not take a label."""


def siglip_scores(
    crops: Sequence[Crop], names: Sequence[str], model: str, cached: Path, progress: Progress
) -> Floats:
    """The probability of each crop's label, among all labels."""
    device = pick_device()
    folder = cached / "crops" / cache_key(model)

    loaded = cache(lambda: Siglip(model, progress))

    subjects = [*(f"a {' '.join(words(name))}" for name in names), *_NOTHING]
    prompts = [f"this is a photo of {subject}." for subject in subjects]
    path = folder / f"{cache_key(prompts)}.safetensors"
    if stored := load_cached(path):
        texts = stored[0]["texts"]
    else:
        texts = loaded().texts(prompts) * loaded().sharpness
        save_tensors(path, {"texts": texts}, {})

    pixels = _CPU_PIXELS if device.type == "cpu" else _PIXELS
    stage = "Scoring crops with SigLIP"
    vectors = embed(crops, pixels, lambda: loaded().images, folder, progress, stage)
    chances = softmax(vectors @ texts.cpu().numpy().T, axis=1)
    scores: Floats = chances[np.arange(len(crops)), [crop.label for crop in crops]]
    return scores
