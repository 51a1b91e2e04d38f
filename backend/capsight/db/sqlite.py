"""A SQLite file as the database."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from capsight.core.errors import CapsightError, StorageError, disk_full
from capsight.db import backend


def journal_mode(version: tuple[int, int, int]) -> str:
    """WAL, except on the SQLite releases in which two processes can corrupt it."""
    mended = (
        version >= (3, 51, 3)
        or (3, 50, 7) <= version < (3, 51, 0)
        or (3, 44, 6) <= version < (3, 45, 0)
    )
    return "WAL" if mended else "DELETE"


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": backend.BUSY_SECONDS},
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)

    def begin(self, *, writes: bool, serial: bool) -> Connection:
        connection = self.engine.connect().execution_options(writes=writes)
        try:
            connection.begin()
        except BaseException:
            connection.close()
            raise
        return connection

    def explain(self, error: DBAPIError) -> CapsightError | None:
        match getattr(error.orig, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                return disk_full(self.name)
            case sqlite3.SQLITE_BUSY:
                return backend.kept_busy(self.name)
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_IOERR:
                return StorageError(
                    f"Cannot use the database {self.name}: {error.orig}. "
                    "Check its permissions and the free space on its disk."
                )
            case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
                return StorageError(
                    f"{self.name} is damaged or is not a Capsight database. "
                    "Restore a copy of it, or choose another home with --home."
                )
        return None


def _configure(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, in place of the driver.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA journal_mode = {journal_mode(sqlite3.sqlite_version_info)}")


def _begin(connection: Connection) -> None:
    # A deferred transaction that reads and then writes fails at once when another writer is active.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
