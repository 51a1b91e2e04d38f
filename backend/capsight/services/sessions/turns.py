"""Long writes, cut into short transactions with room between them for other people's saves."""

import time
from collections.abc import Callable

from sqlalchemy.orm import Session

from capsight.services.home import Home

LONGEST_PAUSE = 0.1
"""In seconds. A writer that waits for SQLite tries again at least this often."""


def in_turns(home: Home, turn: Callable[[Session], bool]) -> None:
    """Call `turn`, each time in a new transaction, until it says that nothing is left."""
    more = True
    while more:
        with home.db.write() as session:
            began = time.monotonic()
            more = turn(session)
        time.sleep(min(time.monotonic() - began, LONGEST_PAUSE) * more)
