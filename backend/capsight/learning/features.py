"""The feature cache: one small file for each view of each image, keyed by content and model."""

import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from capsight.core.boxes import Floats
from capsight.core.errors import StorageError, writing_to
from capsight.core.progress import Progress, silent
from capsight.formats.images import read_image
from capsight.learning.backbone import Backbone, Projection
from capsight.learning.descriptors import feature_file, read_features
from capsight.learning.devices import frozen_batch
from capsight.learning.examples import Picture, Shot
from capsight.learning.packing import pack
from capsight.learning.storage import cache_key, has_array, load_cached, save_array, save_tensors
from capsight.learning.views import PLAIN, View

PROJECTION_SAMPLE = 128
COMPUTING = "Computing features"

_SPARE_BYTES = 200 * 10**6
"""Left free for the database and the round's models."""


class FeatureCache:
    def __init__(self, cache: Path, projection: Projection, device: torch.device) -> None:
        self.projection, self.device = projection, device
        self.key = cache_key(projection) + ("-packed" if projection.packed else "")
        self._cache = cache

    def __call__(self, shots: Sequence[Shot]) -> Tensor:
        """The features of cached shots, (B, grid, grid, channels)."""
        return torch.from_numpy(np.stack([self.array(shot) for shot in shots])).to(self.device)

    def array(self, shot: Shot) -> Floats:
        """The features of one cached shot, on the CPU."""
        return read_features(self._path(shot), self.projection.scale.numpy())

    def missing(self, shots: Sequence[Shot]) -> list[Shot]:
        return [s for path, s in {self._path(s): s for s in shots}.items() if not has_array(path)]

    def fill(
        self, shots: Sequence[Shot], progress: Progress = silent, backbone: Backbone | None = None
    ) -> None:
        """Compute whatever is missing. Each file is whole or absent, so a new call resumes."""
        if not (missing := self.missing(shots)):
            return
        self.check_space(len(missing))
        name, pixels = self.projection.backbone, self.projection.pixels
        backbone = backbone or Backbone(name, pixels, self.device, progress)
        done = len(shots) - len(missing)
        progress(COMPUTING, done, len(shots))
        for batch, layers in _through(backbone, missing, pixels, self.device):
            self.store(batch, layers)
            done += len(batch)
            progress(COMPUTING, done, len(shots))

    def store(self, shots: Sequence[Shot], layers: Tensor) -> None:
        for shot, encoded in zip(shots, self.projection.encode(layers), strict=True):
            save_array(self._path(shot), self._stored(encoded.numpy()))

    def _stored(self, tokens: NDArray[np.int8]) -> NDArray[Any]:
        return pack(tokens) if self.projection.packed else tokens

    def _path(self, shot: Shot) -> Path:
        picture, view = shot
        return feature_file(self._cache, self.key, picture.digest, view)

    def check_space(self, files: int) -> None:
        with writing_to(self._cache):
            self._cache.mkdir(parents=True, exist_ok=True)
        token = self._stored(np.zeros(len(self.projection.scale), np.int8))
        needed = files * (self.projection.grid**2 * token.nbytes + 4096)
        free = shutil.disk_usage(self._cache).free
        if needed + _SPARE_BYTES > free:
            raise StorageError(
                f"The images' features need {needed / 1e6:,.0f} MB, and {_SPARE_BYTES // 10**6} MB "
                f"must stay free, but the disk that holds {self._cache} has "
                f"{free / 1e6:,.0f} MB. Free some space, or move the home to a larger disk."
            )


def fit_cache(
    cache: Path,
    backbone_name: str,
    pixels: int,
    pictures: Sequence[Picture],
    device: torch.device,
    progress: Progress = silent,
) -> FeatureCache:
    """A cache whose projection is fitted on a sample of `pictures` that their content fixes."""
    sample = sorted(pictures, key=lambda picture: picture.digest)[:PROJECTION_SAMPLE]
    key = cache_key(backbone_name, pixels, [picture.digest for picture in sample])
    path = cache / "projections" / f"{key}.safetensors"
    if stored := load_cached(path):
        return FeatureCache(cache, Projection.of(*stored), device)

    backbone = Backbone(backbone_name, pixels, device, progress)
    shots = [(picture, PLAIN) for picture in sample]
    parts: list[Tensor] = []
    for _, layers in _through(backbone, shots, pixels, device):
        parts += layers.cpu()
        progress("Sampling features", len(parts), len(shots))
    layers = torch.stack(parts)
    features = FeatureCache(cache, Projection.fitted(backbone_name, pixels, layers), device)
    features.store(shots, layers)
    save_tensors(path, *features.projection.parts())
    return features


def _through(
    backbone: Backbone, shots: Sequence[Shot], pixels: int, device: torch.device
) -> Iterator[tuple[Sequence[Shot], Tensor]]:
    """Batches with the backbone's output. The next batch is decoded while one is computed."""

    def render(shot: Shot) -> Image.Image:
        picture, number = shot
        image = read_image(picture.path, at_least=2 * pixels)
        return View.numbered(picture.digest, number).render(image, pixels)

    size = frozen_batch(device)
    with ThreadPoolExecutor() as pool:
        coming = pool.map(render, shots[:size])
        for start in range(0, len(shots), size):
            images = list(coming)
            coming = pool.map(render, shots[start + size : start + 2 * size])
            yield shots[start : start + size], backbone(images)
