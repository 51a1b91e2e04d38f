"""Fetching pretrained models. Only safetensors weights are read: nothing is ever unpickled."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants, snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError
from tqdm import tqdm

from capsight.core.errors import CapsightError, ModelError, disk_full
from capsight.core.progress import Progress, silent
from capsight.learning.devices import frozen_precision

_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]


def model_folder(name: str, progress: Progress = silent) -> Path:
    """The folder `name`, or that of the Hugging Face model `name`, downloaded if need be."""
    if Path(name).is_dir():
        return Path(name)
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise ModelError(f"There is no model folder {name}. Check the path.")
    try:
        with suppress(LocalEntryNotFoundError):
            return Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        bar = _reporting(f"Downloading {name} (MB)", progress)
        return Path(snapshot_download(name, allow_patterns=_FILES, tqdm_class=bar))
    except CapsightError:
        raise
    except Exception as error:  # The hub's client lets its transports' own errors through.
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise disk_full(constants.HF_HUB_CACHE) from error
        raise ModelError(
            f'Cannot download the model "{name}": {_first_line(error)} Check its name and your '
            "connection, then try again. Without a connection, copy the model to a folder and "
            "name that folder in the settings (`capsight train --help`)."
        ) from error


@contextmanager
def loading(name: str, progress: Progress = silent) -> Iterator[Path]:
    """Give the model's folder, and explain a failure to load from it."""
    from transformers.utils import logging

    folder = model_folder(name, progress)
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield folder
    except Exception as error:
        # A snapshot holds only links; the files are two folders up.
        again = f" If its download is damaged, delete {folder.parent.parent} and try again."
        raise ModelError(
            f'Cannot load the model "{name}": {_first_line(error)} It needs a config.json and '
            f"safetensors weights.{'' if Path(name).is_dir() else again}"
        ) from error


def transformer(folder: Path, device: torch.device) -> Any:
    from transformers import AutoModel

    model = AutoModel.from_pretrained(
        folder, use_safetensors=True, trust_remote_code=False, dtype=frozen_precision(device)
    )
    return model.to(device).eval().requires_grad_(False)


def tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".") + "."


def _reporting(stage: str, progress: Progress) -> Any:
    """A tqdm class that draws nothing, and passes the bytes written on to `progress`."""

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n or 0)
            if self.unit == "B" and (self.total or 0) >= max(self.n, 10**6):
                progress(stage, int(self.n / 10**6), int(self.total / 10**6))

    return Bar
