"""The file in a round's folder that holds its curves, bootstrap draws, errors and confusions."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from capsight.core.boxes import Floats, Ints
from capsight.core.files import write_atomically
from capsight.services.home import Home

_FILE = "examination.safetensors"
_NEVER, _NOT_YET = "unexaminable.txt", "unexamined.txt"


@dataclass(frozen=True, eq=False)
class Examination:
    """At IoU 0.5, for the L labels that have a test box, and the P pairs of `pair_up`."""

    label_ids: Ints  # (L,)
    curves: Floats  # (L, recalls)
    draws: Floats  # (L, draws): AP50 on resampled test images
    mean_draws: Floats  # (draws,): mAP50 likewise
    costs: Floats  # (L, error kinds)
    counts: Ints  # (L, error kinds): confident detections, and missed boxes

    image_ids: Ints  # (P,)
    true_ids: Ints  # (P,): label ids, or NOTHING
    true_boxes: Floats  # (P, 4), in fractions of the image
    found_ids: Ints  # (P,)
    found_boxes: Floats  # (P, 4)
    confidences: Floats  # (P,)

    def save(self, home: Home, folder: str) -> None:
        arrays = {name: np.ascontiguousarray(array) for name, array in vars(self).items()}
        write_atomically(home.path / folder / _FILE, save(arrays), durable=True)


def load_examination(home: Home, folder: str) -> Examination | None:
    """None if the file is missing or damaged. A chore then makes it again."""
    with suppress(OSError, SafetensorError):
        return _read(home.path / folder / _FILE)
    return None


def load_mean_draws(home: Home, folder: str) -> Floats | None:
    """Without reading the rest, since a list of rounds needs this of each."""
    with suppress(OSError, SafetensorError), safe_open(home.path / folder / _FILE, "np") as file:
        draws: Floats = file.get_tensor("mean_draws")
        return draws
    return None


def excuse(home: Home, folder: str, reason: str, *, final: bool) -> None:
    """Record why a round could not be examined. Unless that is `final`, it is tried again."""
    write_atomically(home.path / folder / (_NEVER if final else _NOT_YET), reason.encode())


def load_excuse(home: Home, folder: str) -> str | None:
    paths = (home.path / folder / name for name in (_NEVER, _NOT_YET))
    return next((path.read_text(encoding="utf-8") for path in paths if path.exists()), None)


def needs_examining(home: Home, folder: str) -> bool:
    place = home.path / folder
    return (
        place.is_dir() and not (place / _NEVER).exists() and load_mean_draws(home, folder) is None
    )


@lru_cache(maxsize=8)
def _read(path: Path) -> Examination:
    return Examination(**load_file(path))
