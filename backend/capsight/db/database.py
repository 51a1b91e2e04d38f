"""Connections and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, StorageError, disk_full
from capsight.db.schema import is_current, upgrade

BUSY_SECONDS = 60


def journal_mode(version: tuple[int, int, int]) -> str:
    """WAL, except on the SQLite releases in which two processes can corrupt it."""
    mended = (
        version >= (3, 51, 3)
        or (3, 50, 7) <= version < (3, 51, 0)
        or (3, 44, 6) <= version < (3, 45, 0)
    )
    return "WAL" if mended else "DELETE"


class Database:
    """A SQLite file, which is created or migrated when it is opened."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS},
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        with self.read() as session:
            current = is_current(session.connection())
        if not current:
            with self.write() as session:
                upgrade(session.connection())

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view. Keep it short: without WAL it holds writers up."""
        with self._explained(), Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that commits when the block ends, and rolls back if it raises."""
        engine = self.engine.execution_options(writes=True)
        with self._explained(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            match getattr(error.orig, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_FULL:
                    raise disk_full(self.path) from error
                case sqlite3.SQLITE_BUSY:
                    raise ConflictError(
                        f"Another program has kept {self.path} locked for {BUSY_SECONDS} seconds. "
                        "Let it finish, then try again."
                    ) from error
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_IOERR:
                    raise StorageError(
                        f"Cannot use the database {self.path}: {error.orig}. "
                        "Check its permissions and the free space on its disk."
                    ) from error
                case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
                    raise StorageError(
                        f"{self.path} is damaged or is not a Capsight database. "
                        "Restore a copy of it, or choose another home with --home."
                    ) from error
            raise


def _configure(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, in place of the driver.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA journal_mode = {journal_mode(sqlite3.sqlite_version_info)}")


def _begin(connection: Connection) -> None:
    # A deferred transaction that reads and then writes fails at once when another writer is active.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
