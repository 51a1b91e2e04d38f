"""What a round's images, labels and detections look like, as vectors. It needs no torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors.numpy import save

from capsight.core.boxes import Box, Floats, Ints, as_boxes
from capsight.core.detections import Detections
from capsight.core.errors import NotReadyError
from capsight.core.files import write_atomically
from capsight.db.tables import Image, Round
from capsight.learning.descriptors import describe_boxes, feature_file, read_features
from capsight.services.home import Home
from capsight.services.rounds.mapping import UNREADABLE, mapped, version_of
from capsight.services.shelf import Shelf

VECTORS = "vectors.safetensors"

_ROWS_AT_ONCE = 256
"""As floats, they stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Directions:
    """Unit vectors, made only for the rows that are asked for: all would fill the memory."""

    stored: NDArray[Any]  # (any, channels), of any length
    kept: Ints | None = None
    """The stored row behind each row, if some are left out."""

    def __getitem__(self, rows: int | slice | Ints | Sequence[int]) -> Floats:
        vectors = self.stored[rows if self.kept is None else self.kept[rows]].astype(np.float32)
        vectors /= _lengths_of(vectors)[..., None]
        return vectors

    def cosines(self, vector: Floats) -> Floats:
        """Of every row with a unit vector."""
        cosines: Floats = self._of_each_row(lambda part: part @ vector) / self._lengths
        return cosines if self.kept is None else cosines[self.kept]

    @cached_property
    def _lengths(self) -> Floats:
        return self._of_each_row(_lengths_of)

    def _of_each_row(self, measure: Callable[[Floats], Floats]) -> Floats:
        values = np.empty(len(self.stored), np.float32)
        for start in range(0, len(values), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            values[part] = measure(self.stored[part].astype(np.float32))
        return values


def _lengths_of(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.sqrt(np.einsum("...c,...c->...", vectors, vectors)), 1e-9)
    return lengths


@dataclass(frozen=True, eq=False)
class RoundVectors:
    """Of the images that reviewers may see. Some of them may have been removed since."""

    image_ids: Ints  # (N,), ascending
    images: NDArray[np.floating[Any]]  # (N, channels): `scenes`, perhaps at half precision
    label_ids: Ints  # (L,)
    labels: Floats  # (L, any width), unit: how each looks and, with captions, what its name means
    found: Detections  # (M,): the stored detections, in pixels, with label ids and confidences
    found_image_ids: Ints  # (M,), ascending
    found_bytes: NDArray[np.int8]  # (M, channels): `looks`, each row stretched to fill a byte
    scale: Floats  # (channels,): turns cached features into tokens
    features_key: str
    kept: Ints | None = None  # (M,): the rows of `found_bytes` that remain, once labels are removed

    @cached_property
    def looks(self) -> Directions:
        """A unit vector for each detection."""
        return Directions(self.found_bytes, self.kept)

    @cached_property
    def scenes(self) -> Directions:
        """A unit vector for each image."""
        return Directions(self.images)

    def found_in(self, image_id: int) -> slice:
        """The rows of one image's detections, most confident first."""
        return slice(*self.found_image_ids.searchsorted([image_id, image_id + 1]).tolist())

    def box(self, row: int) -> Box:
        """A detection's box, to the hundredth of a pixel as it is stored."""
        x0, y0, x1, y1 = (round(corner, 2) for corner in self.found.boxes[row].tolist())
        return (x0, y0, x1, y1)

    def describe(self, home: Home, image: Image, boxes: ArrayLike) -> Floats | None:
        """Vectors like `looks` for any boxes, in pixels. None without the image's features."""
        path = feature_file(home.cache, self.features_key, image.digest, 0)
        try:
            tokens = read_features(path, self.scale)
        except (OSError, ValueError, EOFError):
            return None
        sides = np.array([image.width, image.height] * 2, dtype=np.float32)
        return describe_boxes(tokens, as_boxes(boxes) / sides)

    def save(self, folder: Path) -> None:
        arrays = {name: v for name, v in vars(self).items() if isinstance(v, np.ndarray)}
        arrays |= {f"found.{name}": array for name, array in vars(self.found).items()}
        arrays["images"] = self.images.astype(np.float16)
        plain = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        content = save(plain, {"features_key": self.features_key})
        write_atomically(folder / VECTORS, content, durable=True)


def as_bytes(looks: Floats) -> NDArray[np.int8]:
    largest = np.abs(looks).max(axis=1, keepdims=True, initial=1e-9)
    stretched: NDArray[np.int8] = (127 * looks / largest).round().astype(np.int8)
    return stretched


_loaded: Shelf[RoundVectors] = Shelf()


def load_vectors(home: Home, round_: Round) -> RoundVectors:
    """Mapped from the disk. A worker makes a missing or damaged file again."""
    path = home.path / round_.folder / VECTORS
    try:
        return _loaded.get((home.path, round_.project_id), version_of(path), lambda: _read(path))
    except UNREADABLE as error:
        raise NotReadyError(
            "This round's views are being prepared. They will appear in a moment."
        ) from error


def _read(path: Path) -> RoundVectors:
    arrays, facts = mapped(path)
    found = Detections(*(arrays.pop(f"found.{name}") for name in ("boxes", "labels", "scores")))
    return RoundVectors(**arrays, found=found, features_key=facts["features_key"])
