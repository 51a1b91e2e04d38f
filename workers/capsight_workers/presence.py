"""Telling the database, for as long as a worker runs, that it does."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from capsight.services import workforce
from capsight.services.home import Home
from capsight.services.workforce import REPORT_SECONDS, Place


@contextmanager
def present(
    home: Home, name: str, places: Sequence[Place], ousted: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """`ousted` is called if another worker has taken one of the places meanwhile."""
    over = threading.Event()

    def keep_reporting() -> None:
        while not over.wait(REPORT_SECONDS):
            try:
                workforce.report(home, name, places)
            except workforce.PlaceTakenError:
                ousted()
            except Exception as failure:
                logging.getLogger(__name__).warning("The worker could not report: %s", failure)

    workforce.report(home, name, places)
    thread = threading.Thread(target=keep_reporting, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join(REPORT_SECONDS)
        with suppress(Exception):  # Its silence will say the same.
            workforce.leave(home, name)
