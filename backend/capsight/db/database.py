"""Transactions, with the same guarantees on SQLite and on PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from capsight.core.errors import InputError
from capsight.db.backend import BUSY_SECONDS as BUSY_SECONDS
from capsight.db.backend import Backend
from capsight.db.schema import is_current, upgrade
from capsight.db.sqlite import Sqlite


class Database:
    """The SQLite file at a path, or the PostgreSQL database at a URL. Opening migrates it."""

    def __init__(self, place: Path | str, *, migrate: bool = True) -> None:
        self._backend: Backend
        if isinstance(place, Path):
            self._backend = Sqlite(place)
        else:
            from capsight.db.postgresql.transactions import Postgresql  # psycopg is slow to import.

            self._backend = Postgresql(place)
        self.path = place if isinstance(place, Path) else None
        """The SQLite file. None on PostgreSQL."""
        self.name = self._backend.name
        """For messages. It never holds a password."""
        self.engine = self._backend.engine
        event.listen(self.engine, "handle_error", _refuse_broken_text)
        if migrate:
            self.migrate()

    def migrate(self) -> None:
        with self.read() as session:
            current = is_current(session.connection())
        if not current:
            with self.write() as session:
                upgrade(session.connection())

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view. Keep it short: on SQLite without WAL it holds writers up."""
        with (
            self._explained(),
            self._backend.transaction(writes=False, serial=False) as connection,
            Session(connection) as session,
        ):
            yield session

    @contextmanager
    def write(self, *, serial: bool = True) -> Iterator[Session]:
        """A transaction that commits when the block ends, and rolls back if it raises.

        Writes run one at a time across all processes, so what a write has checked stays true
        until it commits, and ids commit in order. With `serial=False` a write on PostgreSQL
        neither waits for the others nor holds them up, and has neither guarantee. That suits
        heartbeats, presence and bulk rows that nothing refers to yet.
        """
        with (
            self._explained(),
            self._backend.transaction(writes=True, serial=serial) as connection,
            Session(
                connection, expire_on_commit=False, join_transaction_mode="control_fully"
            ) as session,
            session.begin(),
        ):
            session.connection()  # Joins the transaction, so that leaving the block commits it.
            yield session

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if explanation := self._backend.explain(error):
                raise explanation from error
            raise


def _refuse_broken_text(context: ExceptionContext) -> None:
    if isinstance(context.original_exception, UnicodeEncodeError):
        raise InputError("A name or text has a character that is not text. Type it again.")
