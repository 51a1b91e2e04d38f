"""SigLIP, which compares a crop with the labels' names and so needs no box of a label."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from torch.nn import functional

from capsight.core.boxes import Floats
from capsight.core.progress import Progress
from capsight.learning.backbone import as_pixels
from capsight.learning.devices import pick_device
from capsight.learning.extractor.terms import words
from capsight.learning.pretrained import loading, tokenizer, transformer
from capsight.learning.scorers.crops import Crop, Encoder, embed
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

    @cache
    def loaded() -> tuple[Any, Any]:
        with loading(model, progress) as source:
            return transformer(source, device), tokenizer(source)

    def encoder() -> Encoder:
        network = loaded()[0]
        return lambda images: (
            network.vision_model(
                as_pixels(images, [0.5] * 3, [0.5] * 3).to(device, network.dtype),
                interpolate_pos_encoding=True,
            ).pooler_output
        )

    subjects = [*(f"a {' '.join(words(name))}" for name in names), *_NOTHING]
    prompts = [f"this is a photo of {subject}." for subject in subjects]
    path = folder / f"{cache_key(prompts)}.safetensors"
    if stored := load_cached(path):
        texts = stored[0]["texts"]
    else:
        network, split = loaded()
        # SigLIP was trained on texts padded to full length, and reads the last position.
        length = network.config.text_config.max_position_embeddings
        ids = split(prompts, padding="max_length", max_length=length, truncation=True)["input_ids"]
        parts = [
            network.text_model(b.to(device)).pooler_output for b in torch.tensor(ids).split(16)
        ]
        texts = functional.normalize(torch.cat(parts).float(), dim=1) * network.logit_scale.exp()
        save_tensors(path, {"texts": texts}, {})

    pixels = _CPU_PIXELS if device.type == "cpu" else _PIXELS
    vectors = embed(crops, pixels, encoder, folder, progress, "Scoring crops with SigLIP")
    chances = softmax(vectors @ texts.cpu().numpy().T, axis=1)
    scores: Floats = chances[np.arange(len(crops)), [crop.label for crop in crops]]
    return scores
