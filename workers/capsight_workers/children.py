"""Child processes that are started again when they die, and that end with their parent.

A child's standard input is a pipe that only its parent holds. However the parent ends, the system
closes the pipe, and the child ends too.
"""

import logging
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import BinaryIO, Self

SHORTEST_PAUSE, LONGEST_PAUSE = 0.25, 30.0

Process = subprocess.Popen[bytes]


def spawn(
    module: str, *arguments: str, environment: Mapping[str, str] | None = None, talks: bool = False
) -> Process:
    # -P keeps files of the current folder from being imported in place of libraries. A group of
    # its own keeps Ctrl-C from reaching the child, where it would count as a crash. A session
    # would too, but Linux gives each session an equal share of the CPU, whatever its priority.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"capsight_workers.{module}", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE if talks else None,
        env=environment,
        process_group=0,
    )


def from_parent() -> queue.SimpleQueue[bytes]:
    """In a child: the lines that its parent writes. When there can be no more, the child ends."""
    # On Windows, a pending read of standard input itself would block the loading of libraries.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in pipe:
            lines.put(line)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return lines


def to_parent() -> BinaryIO:
    """In a child: its standard output, kept from libraries, which now print to standard error."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe


class Keeper:
    """Inside `with`, one child is kept running."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._process: Process | None = None
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._keep, daemon=True)

    def start(self) -> Process:
        raise NotImplementedError

    def attend(self, process: Process) -> None:
        """Returns when the child has ended."""
        process.wait()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        with self._lock:
            self.stopping.set()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _keep(self) -> None:
        log, pause = logging.getLogger(__name__), 0.0
        while not self.stopping.wait(pause):
            started = time.monotonic()
            try:
                code = self._run_once()
                if not self.stopping.is_set():
                    log.warning("A worker ended with exit code %s, and is started again.", code)
            except Exception:  # As when there is no memory for a new process.
                log.exception("A worker could not be started, and will be tried again.")
            died_young = time.monotonic() - started < LONGEST_PAUSE
            pause = min(2 * pause + SHORTEST_PAUSE, LONGEST_PAUSE) if died_young else 0.0

    def _run_once(self) -> int | None:
        with self._lock:
            if self.stopping.is_set():
                return None
            self._process = process = self.start()
        with suppress(BrokenPipeError), process:
            self.attend(process)
        return process.wait()
