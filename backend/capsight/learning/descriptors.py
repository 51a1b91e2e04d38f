"""Unit vectors that say what an image or a box looks like. Importing this does not load torch."""

from pathlib import Path

import numpy as np

from capsight.core.boxes import Floats
from capsight.learning.packing import unpack

_CORE = 0.7
"""The share of a box's sides that is read. Its rim is mostly background."""


def feature_file(cache: Path, key: str, digest: str, view: int) -> Path:
    """Where one view of an image is cached."""
    return cache / "features" / key / digest[:2] / f"{digest[:32]}-{view}.npy"


def read_features(path: Path, scale: Floats) -> Floats:
    """(grid, grid, channels), with the `scale` of the projection that made the file."""
    tokens = unpack(np.load(path))
    tokens *= scale
    return tokens


def describe_boxes(tokens: Floats, boxes: Floats) -> Floats:
    """The mean of `tokens` (grid, grid, channels) over the core of each box, given in fractions."""
    grid = len(tokens)
    middle = grid * (boxes[:, :2] + boxes[:, 2:])[..., None] / 2  # (K, 2, 1)
    half = np.maximum(_CORE * grid * (boxes[:, 2:] - boxes[:, :2])[..., None] / 2, 0.25)
    cells = np.arange(grid, dtype=np.float32)
    covered = (np.minimum(middle + half, cells + 1) - np.maximum(middle - half, cells)).clip(min=0)
    shares = covered[:, 1, :, None] * covered[:, 0, None, :]  # (K, grid, grid)
    return unit(shares.reshape(len(boxes), grid * grid) @ tokens.reshape(grid * grid, -1))


def describe_image(tokens: Floats) -> Floats:
    return unit(tokens.mean(axis=(0, 1)))


def unit(vectors: Floats) -> Floats:
    """Scaled to length 1 along the last axis. A vector of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
    return scaled
