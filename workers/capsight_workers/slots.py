"""A GPU or a CPU of `capsight worker`: a warm process that does one piece of work at a time."""

import json
import queue
import threading
from contextlib import suppress
from dataclasses import dataclass, field

from capsight.core.errors import CapsightError
from capsight.services import jobs
from capsight.services.home import Home
from capsight.services.lifelines import lifeline
from capsight_workers.children import Keeper, Process, spawn
from capsight_workers.chores import CHORES
from capsight_workers.training import TRAINER

SWEEP_SECONDS = 2.0
"""How often an idle slot looks in the database for work that no message told of."""


@dataclass(frozen=True)
class Order:
    """A message that waits for a slot."""

    naming: dict[str, int] = field(default_factory=dict)
    """Keywords for `Shift.work`."""
    over: threading.Event = field(default_factory=threading.Event)


class Slot(Keeper):
    """Leaving `with` stops the process, and queues its job again without using an attempt."""

    def __init__(
        self, home: Home, orders: queue.SimpleQueue[Order], environment: dict[str, str]
    ) -> None:
        super().__init__()
        self._home, self._orders, self._environment = home, orders, environment

    def start(self) -> Process:
        return spawn("slot_process", TRAINER, CHORES, environment=self._environment, talks=True)

    def attend(self, process: Process) -> None:
        # The name dies with this block, and any worker on the machine then takes its job back.
        with lifeline() as name:
            try:
                self._direct(process, name)
            finally:
                process.kill()
                process.wait()
                with suppress(CapsightError):
                    jobs.take_back(self._home, name, counts=not self.stopping.is_set())

    def _direct(self, process: Process, name: str) -> None:
        found = _exchange(process, name)
        while found is not None:
            order = Order()
            with suppress(queue.Empty):
                order = self._orders.get(timeout=0 if found else SWEEP_SECONDS)
            try:
                found = _exchange(process, order.naming)
            finally:
                order.over.set()


def _exchange(process: Process, message: object) -> bool | None:
    """Whether the process found work, or none if it has ended."""
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(json.dumps(message).encode() + b"\n")
    process.stdin.flush()
    return bool(json.loads(line)) if (line := process.stdout.readline()) else None
