"""Where, and in which precision, models run."""

import torch


def pick_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    if torch.backends.mps.is_available():
        return torch.device("mps")
    return torch.device("cpu")


def frozen_precision(device: torch.device) -> torch.dtype:
    """For pretrained models: bfloat16 where the processor has it, since emulating it is slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = device.type == "cpu" and any(map(features.get, ("avx512_bf16", "amx_bf16")))
    return torch.bfloat16 if native else torch.float32


def frozen_batch(device: torch.device) -> int:
    """Images per pass of a pretrained model. A CPU is quickest while they fit in its cache."""
    return 2 if device.type == "cpu" else 32
