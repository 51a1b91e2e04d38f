"""Reporting on work from a thread of its own.

So a long step is not taken for a dead worker, and reporting costs the work nothing and is safe
inside its transactions.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from capsight.core.errors import CancelledError, CapsightError

BEAT_SECONDS = 0.5


class Pulse:
    """`beat` is given the latest progress, and returns whether to go on."""

    def __init__(self, beat: Callable[[str, int, int], bool]) -> None:
        self._beat = beat
        self._latest = ("", 0, 0)
        self._wanted = True
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._over.set()
        self._thread.join()

    def report(self, stage: str, done: int, total: int) -> None:
        self._latest = (stage, int(done), int(total))
        if not self._wanted:
            raise CancelledError("The job was cancelled.")

    def _run(self) -> None:
        last = False
        while not last:
            last = self._over.wait(BEAT_SECONDS)
            with suppress(CapsightError):  # The database is away or full: the next beat retries.
                self._wanted = self._beat(*self._latest)
