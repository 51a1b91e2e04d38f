"""Leaving the CPU to the server whenever that wants it, so that saves stay quick."""

import os
from contextlib import suppress
from pathlib import Path

NICENESS = 10
"""About a tenth of a contested core, and all of an idle one."""


def step_back() -> None:
    """Lower this process's priority, on systems that have `nice`."""
    if not hasattr(os, "setpriority"):
        return
    # Linux keeps a priority for each thread, and libraries have started some already.
    threads = [int(task.name) for task in Path("/proc/self/task").glob("*")]
    for thread in threads or [0]:
        with suppress(OSError):  # It has ended, or is lower still.
            os.setpriority(os.PRIO_PROCESS, thread, NICENESS)
