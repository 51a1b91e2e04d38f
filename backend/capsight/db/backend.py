"""What `Database` needs from each kind of database."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from capsight.core.errors import CapsightError, UnavailableError

BUSY_SECONDS = 60
"""The longest that a transaction waits for its turn."""


class Backend(Protocol):
    engine: Engine
    name: str
    """Names the database in messages. It never holds a password."""

    def transaction(self, *, writes: bool, serial: bool) -> AbstractContextManager[Connection]:
        """A connection in a new transaction, which rolls back unless the caller commits it."""

    def explain(self, error: DBAPIError) -> CapsightError | None:
        """What to tell the user, unless the error is a fault of the program."""


def begun(engine: Engine, opening: str) -> Connection:
    """A connection whose transaction was begun by the statement `opening`."""
    connection = engine.connect()
    try:
        connection.execution_options(opening=opening).begin()
    except BaseException:
        connection.close()
        raise
    return connection


def send_opening(connection: Connection) -> None:
    """For SQLAlchemy's event `begin`. Both drivers are told to leave transactions to this."""
    connection.exec_driver_sql(connection.get_execution_options().get("opening", "BEGIN"))


def kept_busy(name: str) -> UnavailableError:
    return UnavailableError(
        f"Other work has kept {name} locked for {BUSY_SECONDS} seconds. "
        "Let it finish, then try again."
    )
