"""What a round's images, labels and detections look like, as vectors. It needs no torch."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from capsight.core.boxes import Box, Floats, Ints, as_boxes
from capsight.core.detections import Detections
from capsight.core.errors import NotReadyError
from capsight.core.files import write_atomically
from capsight.db.tables import Image, Round
from capsight.learning.descriptors import describe_boxes, feature_file, read_features, unit
from capsight.services.home import Home

VECTORS = "vectors.safetensors"


@dataclass(frozen=True, eq=False)
class RoundVectors:
    """Of the images that reviewers may see. Some of them may have been removed since."""

    image_ids: Ints  # (N,), ascending
    images: Floats  # (N, channels), unit
    label_ids: Ints  # (L,)
    labels: Floats  # (L, any width), unit: how each looks and, with captions, what its name means
    found: Detections  # (M,): the stored detections, in pixels, with label ids and confidences
    found_image_ids: Ints  # (M,), ascending
    found_bytes: NDArray[np.int8]  # (M, channels): `looks`, each row stretched to fill a byte
    scale: Floats  # (channels,): turns cached features into tokens
    features_key: str

    @cached_property
    def looks(self) -> Floats:
        """A unit vector (M, channels) for each detection."""
        return unit(self.found_bytes.astype(np.float32))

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
        arrays.pop("looks", None)
        arrays |= {f"found.{name}": array for name, array in vars(self.found).items()}
        arrays["images"] = self.images.astype(np.float16)
        plain = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        content = save(plain, {"features_key": self.features_key})
        write_atomically(folder / VECTORS, content, durable=True)


def as_bytes(looks: Floats) -> NDArray[np.int8]:
    largest = np.abs(looks).max(axis=1, keepdims=True, initial=1e-9)
    stretched: NDArray[np.int8] = (127 * looks / largest).round().astype(np.int8)
    return stretched


def load_vectors(home: Home, round_: Round) -> RoundVectors:
    return _read(home.path / round_.folder / VECTORS)


@lru_cache(maxsize=3)
def _read(path: Path) -> RoundVectors:
    try:
        with safe_open(path, framework="np") as file:
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
            key = file.metadata()["features_key"]
    except (OSError, SafetensorError) as error:
        raise NotReadyError(
            "This round's views are being prepared. They will appear in a moment."
        ) from error
    found = Detections(*(arrays.pop(f"found.{name}") for name in ("boxes", "labels", "scores")))
    arrays["images"] = unit(arrays["images"].astype(np.float32))
    return RoundVectors(**arrays, found=found, features_key=key)
