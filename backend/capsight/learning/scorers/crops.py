"""Embedding crops with a pretrained model, once each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from torch import Tensor

from capsight.core.boxes import Box, Floats
from capsight.core.progress import Progress
from capsight.formats.images import read_image
from capsight.learning.devices import frozen_batch, pick_device
from capsight.learning.examples import Picture
from capsight.learning.storage import cache_key, has_array, save_array

_MARGIN = 0.08
_GRID = 100
"""Corners are rounded to this many steps, so that a box which barely moved keeps its result."""

Encoder = Callable[[Sequence[Image.Image]], Tensor]


@dataclass(frozen=True)
class Crop:
    picture: Picture
    box: Box
    label: int

    @property
    def window(self) -> list[int]:
        """The box with a margin, in steps of the grid."""
        low, high = np.array(self.box[:2]), np.array(self.box[2:])
        margin = _MARGIN * (high - low)
        low = np.floor((low - margin) * _GRID).clip(0, _GRID - 1)
        high = np.ceil((high + margin) * _GRID).clip(low + 1, _GRID)
        return [int(value) for value in (*low, *high)]


def embed(
    crops: Sequence[Crop],
    pixels: int,
    encoder: Callable[[], Encoder],
    folder: Path,
    progress: Progress,
    stage: str,
) -> Floats:
    """A unit vector for each crop. `encoder` is only made if `folder` lacks some of them."""
    keys = [cache_key(crop.picture.digest, crop.window, pixels) for crop in crops]
    paths = [folder / key[:2] / f"{key}.npy" for key in keys]
    missing = [n for n, path in enumerate(paths) if not has_array(path)]
    missing.sort(key=lambda n: crops[n].picture.digest)
    opened = lru_cache(maxsize=1)(lambda path: read_image(path, at_least=6 * pixels))
    size = 4 * frozen_batch(pick_device())
    encode = encoder() if missing else None
    for start in range(0, len(missing), size):
        assert encode is not None
        batch = missing[start : start + size]
        images = [_cut(opened(crops[n].picture.path), crops[n], pixels) for n in batch]
        for n, vector in zip(batch, encode(images).float().cpu().numpy(), strict=True):
            save_array(paths[n], (vector / max(np.linalg.norm(vector), 1e-9)).astype(np.float16))
        progress(stage, len(crops) - len(missing) + start + len(batch), len(crops))
    return np.stack([np.load(path) for path in paths]).astype(np.float32)


def _cut(image: Image.Image, crop: Crop, pixels: int) -> Image.Image:
    x0, y0, x1, y1 = np.array(crop.window) * (image.size * 2) / _GRID
    return image.resize((pixels, pixels), Image.Resampling.BICUBIC, box=(x0, y0, x1, y1))
