"""Keeping PostgreSQL's statistics in step with bulk loads.

Until a table is analysed, the planner takes a new round or project to have one row, and picks plans
that take minutes. Autovacuum comes late, and not at all for a round that is under a tenth of the
table. So a transaction that loads many rows analyses their tables before it commits.
"""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import Connection, Insert
from sqlalchemy.exc import OperationalError

BULK_ROWS = 20
"""Smaller inserts are people's saves, which must not wait for an analysis."""
MANY_ROWS = 500
REST = 5
"""A load of many transactions rests this many times as long as its last analysis took."""


@dataclass
class _Loads:
    rows: Counter[str] = field(default_factory=Counter)
    resting_until: dict[str, float] = field(default_factory=dict)


def note_rows(connection: Connection, table: str, count: int) -> None:
    if count >= BULK_ROWS:
        connection.info.setdefault(_Loads, _Loads()).rows[table] += count


def note_statement(
    connection: Connection, statement: object, rows: Sequence[object], *rest: object
) -> None:
    """For SQLAlchemy's event `after_execute`."""
    if isinstance(statement, Insert):
        note_rows(connection, statement.table.description, len(rows))


def analyse_loaded(connection: Connection) -> None:
    loads = connection.info.get(_Loads, _Loads())
    for table, count in sorted(loads.rows.items()):
        started = time.monotonic()
        if count < MANY_ROWS or started < loads.resting_until.get(table, 0):
            continue
        name = connection.dialect.identifier_preparer.quote(table)
        # Autovacuum gives way within a second. Other upkeep does not, and must not fail a load.
        with suppress(OperationalError), connection.begin_nested():
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '3s'; ANALYZE {name}")
        del loads.rows[table]
        ended = time.monotonic()
        loads.resting_until[table] = ended + REST * (ended - started)
