"""Knowing at once that a process on this machine has died, without waiting for its silence.

A process locks a temporary file that bears its name, and the system unlocks it however the process
ends. Of a process elsewhere there is no file here, so nothing is concluded about it.
"""

import os
import socket
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from capsight.core.errors import writing_to

_KEPT_SECONDS = 3600
"""Far longer than it takes for silence to tell the same."""


def machine_folder() -> Path:
    """For locks that concern this machine only."""
    user = os.getuid() if hasattr(os, "getuid") else ""
    return Path(tempfile.gettempdir(), f"capsight-{socket.gethostname()}-{user}")


@contextmanager
def lifeline(name: str | None = None) -> Iterator[str]:
    """The name, or a new one, which counts as alive inside the block."""
    name, folder = name or uuid.uuid4().hex, machine_folder()
    lock = FileLock(folder / f"{name}.lock", thread_local=False)
    with writing_to(folder):
        folder.mkdir(mode=0o700, exist_ok=True)
        _sweep(folder)
        lock.acquire()
        (folder / f"{name}.born").touch()
    try:
        yield name
    finally:
        lock.release()


def has_died(name: str) -> bool:
    folder = machine_folder()
    with suppress(OSError):  # The lock's `Timeout` is one.
        if (folder / f"{name}.born").exists():
            with FileLock(folder / f"{name}.lock", blocking=False):
                return True
    return False


def _sweep(folder: Path) -> None:
    for born in folder.glob("*.born"):
        with suppress(OSError):
            if born.stat().st_mtime < time.time() - _KEPT_SECONDS and has_died(born.stem):
                born.unlink()
                born.with_suffix(".lock").unlink()
