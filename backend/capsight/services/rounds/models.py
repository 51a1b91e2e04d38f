"""A round's folder: its detector, and what that was ever trained on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from capsight.db.tables import Round
from capsight.learning.detector import Detector, continued
from capsight.learning.devices import pick_device
from capsight.learning.storage import load_tensors, save_tensors
from capsight.services.home import Home

_DETECTOR = "detector.safetensors"
_FITTED = "fitted.safetensors"


def save_models(folder: Path, detector: Detector, fitted: Sequence[bytes]) -> None:
    detector.save(folder / _DETECTOR)
    fingerprints = np.stack([np.frombuffer(one, np.uint8) for one in sorted(set(fitted))])
    save_tensors(folder / _FITTED, {"fingerprints": torch.from_numpy(fingerprints)}, {})


def load_detector(home: Home, round_: Round, label_ids: Sequence[int]) -> Detector:
    """With its outputs in the order of `label_ids`. A label that the round lacked is untrained."""
    detector = Detector.load(home.path / round_.folder / _DETECTOR, pick_device())
    positions = {label: position for position, label in enumerate(round_.label_ids)}
    return continued(detector, [positions.get(label) for label in label_ids])


def load_fitted(home: Home, round_: Round) -> list[bytes]:
    """The fingerprints of all images that this round or its ancestors trained on."""
    tensors, _ = load_tensors(home.path / round_.folder / _FITTED)
    return [row.tobytes() for row in tensors["fingerprints"].numpy()]
