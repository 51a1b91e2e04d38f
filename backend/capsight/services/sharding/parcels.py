"""A stage's model, inputs and results as files in the cache, where any worker finds them."""

import shutil
import uuid
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch

from capsight.core.detections import Detections
from capsight.core.files import write_atomically
from capsight.core.progress import Progress
from capsight.learning.backbone import Backbone, Projection
from capsight.learning.detection import detect
from capsight.learning.detector import Detector
from capsight.learning.devices import pick_device
from capsight.learning.examples import Picture, Shot
from capsight.learning.features import FeatureCache
from capsight.learning.storage import load_cached, load_tensors, save_tensors
from capsight.services.home import Home

SHELF = "shards"
_DETECTOR, _PROJECTION = "detector.safetensors", "projection.safetensors"


class Parcel:
    """With a detector its shards are detection, and otherwise features. Models load once."""

    def __init__(self, home: Home, name: str) -> None:
        self.name, self._cache, self._folder = name, home.cache, home.cache / SHELF / name

    @staticmethod
    def packed(
        home: Home, job_id: int, model: Detector | Projection, parts: Sequence[Sequence[Shot]]
    ) -> "Parcel":
        parcel = Parcel(home, f"{job_id}-{uuid.uuid4().hex}")
        if isinstance(model, Detector):
            model.save(parcel._folder / _DETECTOR)
        else:
            save_tensors(parcel._folder / _PROJECTION, *model.parts())
        for number, shots in enumerate(parts):
            listed = [(str(picture.path), picture.digest, view) for picture, view in shots]
            write_atomically(parcel._folder / f"{number}.json", orjson.dumps(listed))
        return parcel

    def task(self, number: int, size: int) -> dict[str, Any]:
        return {"parcel": self.name, "number": number, "size": size}

    def do(self, number: int, progress: Progress) -> None:
        """Doing it twice, even at once, does no harm: each file is whole or absent."""
        listed = orjson.loads((self._folder / f"{number}.json").read_bytes())
        shots = [(Picture(Path(path), digest), view) for path, digest, view in listed]
        if self._detector is None:
            self._features.fill(shots, progress, self._backbone)
            return
        pictures = [picture for picture, _ in shots]
        found = detect(self._detector.head, pictures, self._features, progress)
        arrays = vars(Detections.join(found))
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        save_tensors(self._result(number), tensors, {"counts": [*map(len, found)]})

    def found(self, number: int) -> list[Detections] | None:
        if not (stored := load_cached(self._result(number))):
            return None
        joined = Detections(**{name: tensor.numpy() for name, tensor in stored[0].items()})
        ends = np.cumsum([0, *stored[1]["counts"]])
        return [joined[start:end] for start, end in pairwise(ends)]

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _result(self, number: int) -> Path:
        return self._folder / f"{number}.safetensors"

    @cached_property
    def _detector(self) -> Detector | None:
        if not (self._folder / _DETECTOR).exists():
            return None
        with torch.random.fork_rng(devices=[]):  # Building a head seeds the generator.
            return Detector.load(self._folder / _DETECTOR, pick_device())

    @cached_property
    def _features(self) -> FeatureCache:
        if self._detector:
            return FeatureCache(self._cache, self._detector.projection, self._detector.device)
        projection = Projection.of(*load_tensors(self._folder / _PROJECTION))
        return FeatureCache(self._cache, projection, pick_device())

    @cached_property
    def _backbone(self) -> Backbone:
        projection = self._features.projection
        return Backbone(projection.backbone, projection.pixels, self._features.device)
