"""A SQLite file as the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler
from sqlalchemy.exc import DBAPIError

from capsight.core.errors import CapsightError, StorageError, disk_full
from capsight.db import backend
from capsight.db.lists import InlineIds
from capsight.db.turns import Turns


def journal_mode(version: tuple[int, int, int]) -> str:
    """WAL, except on the SQLite releases in which two processes can corrupt it."""
    mended = (
        version >= (3, 51, 3)
        or (3, 50, 7) <= version < (3, 51, 0)
        or (3, 44, 6) <= version < (3, 45, 0)
    )
    return "WAL" if mended else "DELETE"


class _Statements(InlineIds, SQLiteCompiler):
    pass


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": backend.BUSY_SECONDS},
            pool_size=16,
            max_overflow=-1,
            hide_parameters=True,
        )
        self.engine.dialect.statement_compiler = _Statements
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", backend.send_opening)
        self._turns = Turns(self.name, phases=journal_mode(sqlite3.sqlite_version_info) != "WAL")

    @contextmanager
    def transaction(self, *, writes: bool, serial: bool) -> Iterator[Connection]:
        # A deferred transaction that reads and then writes fails at once if another one is writing.
        with (
            self._turns.writer() if writes else self._turns.other(),
            backend.begun(self.engine, "BEGIN IMMEDIATE" if writes else "BEGIN") as connection,
        ):
            yield connection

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
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA journal_mode = {journal_mode(sqlite3.sqlite_version_info)}")
