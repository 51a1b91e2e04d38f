"""What this machine has to train with: the pretrained models, and a device."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from huggingface_hub import constants, try_to_load_from_cache

from capsight.learning.settings import Settings
from capsight.services.doctor.findings import Finding, failure, ok, warning


def check_models(project_settings: Sequence[Mapping[str, object]]) -> Iterator[Finding]:
    """Those of each project, or else the default ones. Nothing is downloaded."""
    every = [Settings.checked(changed) for changed in project_settings] or [Settings()]
    names = {name for one in every for name in (*one.models, one.text_model, one.sam_model)}
    missing = sorted(name for name in names if not _has_weights(name))
    folders = [name for name in missing if _is_path(name)]
    for folder in folders:
        yield failure(
            f"The model folder {folder} is missing, or has no safetensors weights.",
            "Put it back, or name another model with `capsight train --set`.",
        )
    if downloads := [name for name in missing if name not in folders]:
        yield warning(
            f"Not in {constants.HF_HUB_CACHE}: {', '.join(downloads)}.",
            "Each is downloaded when it is first needed. For a machine without a connection, copy "
            "that folder from one that has trained.",
        )
    if not missing:
        yield ok(f"All {len(names)} are on this machine.")


def _is_path(name: str) -> bool:
    return Path(name).is_dir() or Path(name).is_absolute() or name.startswith((".", "~"))


def _has_weights(name: str) -> bool:
    folder = Path(name)
    if not _is_path(name):
        config = try_to_load_from_cache(name, "config.json")
        if not isinstance(config, str):
            return False
        folder = Path(config).parent
    return any(file.is_file() for file in folder.glob("model*.safetensors"))


def check_device() -> Iterator[Finding]:
    try:
        import torch

        from capsight.learning.devices import pick_device
    except (ImportError, OSError) as error:
        yield failure(f"PyTorch cannot be loaded: {error}.", "Install Capsight again.")
        return
    device, version = pick_device().type, f"PyTorch {torch.__version__}"
    if device == "cuda":
        cards = ", ".join(map(torch.cuda.get_device_name, range(torch.cuda.device_count())))
        yield ok(f"{version} runs on {cards}.")
    elif device == "mps":
        yield ok(f"{version} runs on Apple's GPU.")
    elif shutil.which("nvidia-smi"):
        yield warning(
            f"NVIDIA's tools are installed, but {version} finds no GPU, and runs on the CPU.",
            "If there is one, check `nvidia-smi`, CUDA_VISIBLE_DEVICES, and that PyTorch is a CUDA "
            "build which the driver supports.",
        )
    else:
        yield ok(f"{version} runs on the CPU, with {os.cpu_count()} cores.")
