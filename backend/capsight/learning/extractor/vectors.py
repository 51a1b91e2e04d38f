"""Frozen word vectors, from a sentence encoder."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from capsight.core.progress import Progress, silent
from capsight.learning.devices import pick_device
from capsight.learning.pretrained import loading, tokenizer, transformer
from capsight.learning.storage import cache_key, load_cached, save_tensors

_BATCH = 256


def word_vectors(
    terms: Sequence[str], model: str, cache: Path, progress: Progress = silent
) -> Tensor:
    """A unit vector for each term. Terms that an earlier call embedded are read from the cache."""
    path = cache / "words" / f"{cache_key(model)}.safetensors"
    known: dict[str, Tensor] = {}
    if stored := load_cached(path):
        tensors, facts = stored
        known = dict(zip(facts["terms"], tensors["vectors"], strict=True))
    if new := sorted(set(terms) - known.keys(), key=lambda term: (len(term), term)):
        known |= zip(new, _embed(new, model, progress), strict=True)
        save_tensors(path, {"vectors": torch.stack([*known.values()])}, {"terms": [*known]})
    return torch.stack([known[term] for term in terms]).float()


def _embed(terms: Sequence[str], model: str, progress: Progress) -> Tensor:
    device = pick_device()
    with loading(model, progress) as folder:
        encoder, split = transformer(folder, device).float(), tokenizer(folder)
    parts = []
    for start in range(0, len(terms), _BATCH):
        batch = list(terms[start : start + _BATCH])
        pieces = split(batch, padding=True, truncation=True, max_length=16, return_tensors="pt")
        states = encoder(**pieces.to(device)).last_hidden_state
        summed = (states * pieces["attention_mask"][..., None]).sum(dim=1)
        parts.append(functional.normalize(summed, dim=1).half().cpu())
        progress("Reading words", start + len(batch), len(terms))
    return torch.cat(parts)
