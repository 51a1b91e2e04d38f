"""Doing chores between jobs."""

import logging
import pkgutil
import time

from capsight.core.errors import CancelledError, CapsightError
from capsight.services import jobs
from capsight.services.home import Home

CHORES = "capsight.services.chores:CHORES"
"""By name, since importing them loads torch, which only a worker may do."""
LOOK_SECONDS = 0.25
"""How often a running chore looks for a waiting job."""
REST_SECONDS, RETRY_SECONDS = 2.0, 60.0


class Chores:
    def __init__(self, home: Home, name: str = CHORES) -> None:
        self._home = home
        self._due = dict.fromkeys(pkgutil.resolve_name(name), 0.0)
        self._looked = 0.0

    def do_one(self) -> bool:
        """Returns whether there was any work. A chore that fails is tried again later."""
        for chore, due in self._due.items():
            if time.monotonic() < due:
                continue
            try:
                if chore(self._home, self._give_way):
                    return True
                rest = REST_SECONDS
            except CancelledError:
                return True
            except Exception as failure:
                logging.getLogger(__name__).warning(
                    "Background work failed, and will be tried again: %s",
                    failure,
                    exc_info=not isinstance(failure, CapsightError),
                )
                rest = RETRY_SECONDS
            self._due[chore] = time.monotonic() + rest
        return False

    def _give_way(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() > self._looked + LOOK_SECONDS:
            self._looked = time.monotonic()
            if jobs.any_waiting(self._home):
                raise CancelledError("A job is waiting.")
