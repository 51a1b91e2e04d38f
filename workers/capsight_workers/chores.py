"""Doing chores between jobs, on one worker at a time."""

import logging
import pkgutil
import time
from collections.abc import Callable
from contextlib import ExitStack

from capsight.core.errors import CancelledError, CapsightError, UnavailableError
from capsight.services import leases
from capsight.services.home import Home

CHORES = "capsight.services.chores:CHORES"
"""By name, since importing them loads torch, which only a worker may do."""
LOOK_SECONDS = 0.25
"""How often a running chore looks whether the worker is needed."""
REST_SECONDS, RETRY_SECONDS = 2.0, 60.0
LEASE = "chores"


class Chores:
    def __init__(self, home: Home, name: str, is_needed: Callable[[], bool]) -> None:
        self._home, self._is_needed = home, is_needed
        self._due = dict.fromkeys(pkgutil.resolve_name(name), 0.0)
        self._looked = 0.0
        self._lease = ExitStack()
        self._holder: str | None = None

    def do_one(self) -> bool:
        """Returns whether there was any work. A chore that fails is tried again later."""
        due = [chore for chore, moment in self._due.items() if moment <= time.monotonic()]
        if not due or not self._is_in_charge():
            return False
        for chore in due:
            try:
                if chore(self._home, self._give_way):
                    return True
                rest = REST_SECONDS
            except CancelledError:
                return True
            except UnavailableError:
                raise
            except Exception as failure:
                logging.getLogger(__name__).warning(
                    "Background work failed, and will be tried again: %s",
                    failure,
                    exc_info=not isinstance(failure, CapsightError),
                )
                rest = RETRY_SECONDS
            self._due[chore] = time.monotonic() + rest
        return False

    def hand_over(self) -> None:
        """Let another worker do the chores."""
        self._holder = None
        self._lease.close()

    def _is_in_charge(self) -> bool:
        with self._home.db.read() as session:
            holder = leases.holder(session, LEASE)
        if holder is None or holder != self._holder:
            self.hand_over()
        if holder is None:
            self._holder = self._lease.enter_context(leases.leased(self._home, LEASE))
        return self._holder is not None

    def _give_way(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() > self._looked + LOOK_SECONDS:
            self._looked = time.monotonic()
            if self._is_needed():
                raise CancelledError("A job is waiting.")
