"""Keeping one local worker alive beside the server."""

import logging
import subprocess
import sys
import threading
import time
import uuid
from typing import Self

from capsight.services import jobs
from capsight.services.home import Home
from capsight_workers.chores import CHORES
from capsight_workers.training import TRAINER

LOCAL = "local-"
"""How the name of every local worker begins."""
SHORTEST_PAUSE, LONGEST_PAUSE = 0.25, 30.0


class LocalRunner:
    """Inside `with`, a worker process runs the home's jobs, and is started again if it dies.

    Leaving the block stops the worker and queues its job again, to resume at the next start.
    """

    def __init__(self, home: Home, trainer: str = TRAINER, chores: str = CHORES) -> None:
        self._home = home
        self._name = f"{LOCAL}{uuid.uuid4().hex}"
        self._work = (trainer, chores)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._stopping.set()
        self._thread.join()
        jobs.take_back(self._home, self._name, counts=False)

    def _supervise(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            started = time.monotonic()
            if (code := self._run_worker()) is not None:
                logging.getLogger(__name__).warning(
                    "The worker ended with exit code %d, and is being started again.", code
                )
            died_young = time.monotonic() - started < LONGEST_PAUSE
            pause = min(2 * pause + SHORTEST_PAUSE, LONGEST_PAUSE) if died_young else 0.0

    def _run_worker(self) -> int | None:
        """Its exit code, or none if it was stopped."""
        # -P keeps files of the current folder from being imported in place of libraries. A group of
        # its own keeps Ctrl-C from reaching the worker, where it would count as a crash. A session
        # would too, but Linux gives each session an equal share of the CPU, whatever its priority.
        command = [sys.executable, "-P", "-m", "capsight_workers.local"]
        with subprocess.Popen(
            [*command, str(self._home.path), self._name, *self._work],
            stdin=subprocess.PIPE,
            process_group=0,
        ) as process:
            while not self._stopping.wait(SHORTEST_PAUSE):
                if process.poll() is not None:
                    return process.returncode
            process.kill()
        return None
