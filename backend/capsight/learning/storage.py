"""Arrays on disk, and the keys that name cached ones."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from capsight.core.errors import StorageError
from capsight.core.files import write_atomically


def cache_key(*parts: object) -> str:
    """A name that changes whenever any of the parts does. Dataclasses and arrays are welcome."""
    content = orjson.dumps(parts, default=_plain, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(content).hexdigest()[:24]


def save_array(path: Path, array: NDArray[Any]) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    write_atomically(path, buffer.getvalue())


def has_array(path: Path) -> bool:
    """Whether a cached array is there and whole. A power cut can leave it short or blank."""
    try:
        np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError):
        return False
    return True


def save_tensors(path: Path, tensors: dict[str, torch.Tensor], facts: dict[str, Any]) -> None:
    """A safetensors file, with `facts` as JSON in its header."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, save(plain, {"capsight": orjson.dumps(facts).decode()}), durable=True)


def load_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    try:
        with safe_open(path, framework="pt") as file:
            names = file.keys()
            tensors = {name: file.get_tensor(name).clone() for name in names}
            return tensors, orjson.loads(file.metadata()["capsight"])
    except (OSError, SafetensorError) as error:
        raise StorageError(
            f"{path} is missing or damaged. Restore it from a copy, or train with --from-scratch."
        ) from error


def load_cached(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]] | None:
    """Nothing if the file is missing or damaged, since it can be computed again."""
    with suppress(StorageError):
        return load_tensors(path)
    return None


def _plain(value: object) -> object:
    if isinstance(value, torch.Tensor):
        value = value.detach().cpu().numpy()
    if isinstance(value, np.ndarray):
        return [value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    return sorted(value) if isinstance(value, frozenset) else str(value)
