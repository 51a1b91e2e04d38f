"""Sitting out the times when the database cannot be used."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from capsight.core.errors import CapsightError

PAUSE_SECONDS = 0.5

T = TypeVar("T")


def insist(transaction: Callable[[], T]) -> tuple[T, bool]:
    """Repeat it until it succeeds. Returns its result, and whether it ever failed."""
    failed = False
    while True:
        try:
            return transaction(), failed
        except CapsightError as failure:
            if not failed:
                logging.getLogger(__name__).warning("Waiting for the database. %s", failure)
            failed = True
            time.sleep(PAUSE_SECONDS)
