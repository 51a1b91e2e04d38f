"""The GPUs that this process can see, and keeping each to one worker.

`python -m capsight_workers.gpus` lists them, so that the caller need not load torch.
"""

import json
import os
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from filelock import FileLock, Timeout

from capsight.core.errors import ConflictError, ModelError, writing_to
from capsight.services.lifelines import machine_folder

VISIBLE = "CUDA_VISIBLE_DEVICES"


@dataclass(frozen=True)
class Gpu:
    id: str
    """The same in every process and container."""
    model: str
    selector: str
    """The value of `VISIBLE` that shows a process this one alone."""


def visible_gpus() -> list[Gpu]:
    listing = subprocess.run([sys.executable, "-P", "-m", __name__], capture_output=True, text=True)
    if listing.returncode:
        cause = listing.stderr.strip().rpartition("\n")[2]
        raise ModelError(f"Cannot list the GPUs ({cause}). Check the driver, or pass --cpu.")
    return selected(json.loads(listing.stdout.splitlines()[-1]), os.environ.get(VISIBLE))


def selected(listed: Sequence[Sequence[str]], visible: str | None) -> list[Gpu]:
    """From the id and the model of each, in the order that `visible` gave them."""
    selectors = visible.replace(" ", "").split(",") if visible else map(str, range(len(listed)))
    return [
        # The slices of a MIG card share the card's id.
        Gpu(selector if selector.startswith("MIG-") else id_, model, selector)
        for (id_, model), selector in zip(listed, selectors, strict=False)
    ]


@contextmanager
def reserved(gpus: Sequence[Gpu], taken: Collection[str]) -> Iterator[list[Gpu]]:
    """Those that are not `taken` by this home's workers, nor locked by another home's."""
    with ExitStack() as locks:
        free = []
        for gpu in gpus:
            if gpu.id not in taken:
                lock = machine_folder() / f"gpu-{gpu.id.replace('/', '-')}.lock"
                with writing_to(lock.parent), suppress(Timeout):
                    locks.enter_context(FileLock(lock, blocking=False))
                    free.append(gpu)
        if gpus and not free:
            raise ConflictError(
                "Every GPU here has a worker already. One `capsight worker` uses them all, unless "
                f"{VISIBLE} names some. To add a worker on the CPU, pass --cpu."
            )
        yield free


if __name__ == "__main__":
    import torch

    cards = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
    print(json.dumps([[str(card.uuid), card.name] for card in cards]))
