"""Leaving the CPU to the server whenever that wants it, so that saves stay quick."""

import os
from contextlib import suppress
from pathlib import Path

NICENESS = 19
"""Next to nothing of a contested core, and all of an idle one."""


def step_back() -> None:
    """Lower this process's priority, on systems that have `nice`."""
    if not hasattr(os, "setpriority"):
        return
    # Linux keeps a priority for each thread, and libraries have started some already.
    threads = [int(task.name) for task in Path("/proc/self/task").glob("*")]
    for thread in threads or [0]:
        with suppress(OSError):  # It has ended, or is lower still.
            os.setpriority(os.PRIO_PROCESS, thread, NICENESS)
    # Linux may share the cores among sessions first, and a session has a niceness of its own.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(NICENESS), encoding="ascii")
