"""Keeping PostgreSQL's statistics in step with bulk loads.

Until a table is analysed, the planner takes a new round or project to have one row, and plans for
that. Autovacuum comes late, and not at all for a round that is under a tenth of the table. So
whoever loads many rows analyses their tables, once the write lock is free again.
"""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

from sqlalchemy import Connection, Engine, Insert
from sqlalchemy.exc import DBAPIError

BULK_ROWS = 20
"""Smaller inserts are people's saves, which must not wait for an analysis."""
MANY_ROWS = 500
REST = 5
"""A load of many transactions rests this many times as long as its last analysis took."""

_LOADED = "loaded"


def watched(connection: Connection) -> Counter[str]:
    """Counts by table the rows that the connection loads from here on."""
    loaded: Counter[str] = Counter()
    connection.info[_LOADED] = loaded
    return loaded


def note_rows(connection: Connection, table: str, count: int) -> None:
    if count >= BULK_ROWS and _LOADED in connection.info:
        connection.info[_LOADED][table] += count


def note_statement(
    connection: Connection, statement: object, rows: Sequence[object], *rest: object
) -> None:
    """For SQLAlchemy's event `after_execute`."""
    if isinstance(statement, Insert):
        note_rows(connection, statement.table.description, len(rows))


class Statistics:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock = engine, Lock()
        self._unanalysed: Counter[str] = Counter()
        self._resting_until: dict[str, float] = {}

    def catch_up(self, loaded: Counter[str]) -> None:
        """After the commit of these rows. It never fails, since they are stored."""
        with self._lock:
            self._unanalysed += loaded
            for table, count in sorted(self._unanalysed.items()):
                started = time.monotonic()
                if count >= MANY_ROWS and started >= self._resting_until.get(table, 0):
                    with suppress(DBAPIError):
                        self._analyse(table)
                        del self._unanalysed[table]
                    ended = time.monotonic()
                    self._resting_until[table] = ended + REST * (ended - started)

    def _analyse(self, table: str) -> None:
        name = self._engine.dialect.identifier_preparer.quote(table)
        with self._engine.begin() as connection:
            # Autovacuum gives way within a second. Other upkeep does not, and is not waited for.
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '3s'; ANALYZE {name}")
