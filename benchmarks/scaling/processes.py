"""Running a part of the benchmark in a process of its own, and reading its memory. Linux only."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from capsight.core.errors import CapsightError
from capsight.services.home import Home


@contextmanager
def started(module: str, home: Home) -> Iterator[tuple[int, str]]:
    """The id of a process that runs `module` on `home`, and the first line that it prints."""
    command = [sys.executable, "-m", module]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=home.child_environment(), text=True
    ) as process:
        try:
            if not (line := process.stdout and process.stdout.readline().strip()):
                raise CapsightError(f"{module} failed. Its message is above.")
            yield process.pid, line
        finally:
            process.terminate()


def megabytes(field: str, process: int | str = "self") -> float:
    """`VmHWM` is the most that was ever resident, `VmRSS` what is, and `RssAnon` its own part."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6
