"""Short model calls on this machine, in a process of their own that no job can hold up."""

import queue
import threading
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from capsight.core.errors import ModelError, NotReadyError
from capsight.services.short_calls.calls import Call
from capsight_workers.children import spawn
from capsight_workers.model_process import Report

MODELS = "capsight.services.short_calls.answering:LoadedModels"
"""By name, since importing it loads torch, which the server may not do."""
PATIENCE_SECONDS = 4.0
"""How long a caller waits before it is told what is taking the time."""
SILENCE_SECONDS = 180.0
"""How long the process may work on a call without a word before it counts as stuck."""
MOST_WAITING = 8
"""Each waiting caller holds one of the server's threads, which other requests need too."""
BUSY = "The models are busy"


class LocalModels:
    """`Models` inside `with`. The process starts with the first call, and again after it dies."""

    def __init__(
        self,
        models: str = MODELS,
        patience: float = PATIENCE_SECONDS,
        silence: float = SILENCE_SECONDS,
    ) -> None:
        self._models, self._patience, self._silence = models, patience, silence
        self._line = ThreadPoolExecutor(1)
        self._places = threading.Semaphore(MOST_WAITING)
        self._hints: dict[Hashable, Future[list[float]]] = {}
        self._left: dict[Call, Future[list[float]]] = {}
        """The call that outlasted its caller's patience. Asking again hears how it ended."""
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._closed = False
        self._stage = BUSY

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        with self._lock:
            self._closed = True
            if self._child:
                self._child.end()
        self._line.shutdown()

    def ask(self, call: Call) -> list[float]:
        if self._places.acquire(blocking=False):
            try:
                turn = self._left.pop(call, None) or self._line.submit(self._exchange, call)
                with suppress(TimeoutError):
                    return turn.result(self._patience)
                if not turn.cancel():
                    self._left = {call: turn}
            finally:
                self._places.release()
        raise NotReadyError(f"{self._stage}. Try again in a moment.")

    def hint(self, call: Call, asker: Hashable) -> None:
        with self._lock:
            if former := self._hints.get(asker):
                former.cancel()
            self._hints[asker] = self._line.submit(self._exchange, call)

    def _exchange(self, call: Call) -> list[float]:
        with self._lock:
            if self._closed:
                raise ModelError("The server is stopping.")
            if self._child is None or self._child.has_ended():
                self._stage = "Starting the models"
                self._child = _Child(self._models)
            child = self._child
        try:
            child.send(call)
            while (report := child.receive(self._silence)).stage is not None:
                self._stage = report.stage
        finally:
            self._stage = BUSY
        return report.outcome()


class _Child:
    def __init__(self, models: str) -> None:
        self._process = spawn("model_process", models, talks=True)
        self._reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()

    def send(self, call: Call) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # It has died, which `receive` will say.
            self._process.stdin.write(call.model_dump_json().encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> Report:
        try:
            return self._reports.get(timeout=seconds)
        except queue.Empty:
            self.end()
            return Report(error="The models' process was stuck, and has been stopped. Try again.")

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with suppress(OSError, ValueError), self._process:
            for line in self._process.stdout:
                self._reports.put(Report.model_validate_json(line))
        code = self._process.wait()
        ended = f"The models' process ended with exit code {code}, perhaps for lack of memory."
        self._reports.put(Report(error=f"{ended} Try again."))
