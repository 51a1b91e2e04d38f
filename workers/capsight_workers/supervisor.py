"""Keeping one local worker alive beside the server."""

import uuid
from contextlib import suppress

from capsight.core.errors import UnavailableError
from capsight.services import jobs
from capsight.services.home import Home
from capsight_workers.children import Keeper, Process, spawn
from capsight_workers.chores import CHORES
from capsight_workers.training import TRAINER

LOCAL = "local-"
"""How the name of every local worker begins."""


class LocalRunner(Keeper):
    """Inside `with`, a worker process runs the home's jobs, and is started again if it dies.

    Leaving the block stops the worker and queues its job again, to resume at the next start.
    """

    def __init__(self, home: Home, trainer: str = TRAINER, chores: str = CHORES) -> None:
        super().__init__()
        self._home = home
        self._name = f"{LOCAL}{uuid.uuid4().hex}"
        self._work = (trainer, chores)

    def start(self) -> Process:
        return spawn("local", self._name, *self._work, environment=self._home.child_environment())

    def __exit__(self, *failure: object) -> None:
        super().__exit__(*failure)
        with suppress(UnavailableError):  # The next local worker takes it back.
            jobs.take_back(self._home, self._name, counts=False)
