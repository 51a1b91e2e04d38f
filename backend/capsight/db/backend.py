"""What `Database` needs from each kind of database."""

from typing import Protocol

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from capsight.core.errors import CapsightError, ConflictError

BUSY_SECONDS = 60
"""The longest that a transaction waits for its turn."""


class Backend(Protocol):
    engine: Engine
    name: str
    """Names the database in messages. It never holds a password."""

    def begin(self, *, writes: bool, serial: bool) -> Connection:
        """A connection inside a new transaction."""

    def explain(self, error: DBAPIError) -> CapsightError | None:
        """What to tell the user, unless the error is a fault of the program."""


def kept_busy(name: str) -> ConflictError:
    return ConflictError(
        f"Other work has kept {name} locked for {BUSY_SECONDS} seconds. "
        "Let it finish, then try again."
    )
