"""Writing many rows quickly."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, cast

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from capsight.db.statistics import note_rows
from capsight.db.tables import Base

BATCH = 20_000


def insert_rows(
    session: Session,
    table: type[Base] | Table,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
) -> int:
    """Insert rows of plain Python values, by COPY on PostgreSQL, and return how many there were.

    `rows` is read a batch at a time. Columns' defaults are not applied, so name every column that
    needs a value. Ids are given in the order of the rows; if `columns` names the id, later ids
    continue after the largest.
    """
    target = table if isinstance(table, Table) else cast(Table, table.__table__)
    session.flush()
    connection = session.connection()
    dialect = connection.dialect
    quote = dialect.identifier_preparer.quote
    into = f"{quote(target.name)} ({', '.join(map(quote, columns))})"
    encoders = [
        target.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in columns
    ]
    remaining, count = iter(rows), 0
    while batch := list(islice(remaining, BATCH)):
        values = (
            map(encode, column) if encode else column
            for encode, column in zip(encoders, zip(*batch, strict=True), strict=True)
        )
        encoded = list(zip(*values, strict=True))
        if dialect.name == "postgresql":
            _copy(connection, into, encoded)
        else:
            marks = ", ".join("?" * len(columns))
            connection.exec_driver_sql(f"INSERT INTO {into} VALUES ({marks})", encoded)
        count += len(batch)
    note_rows(connection, target.name, count)
    key = target.autoincrement_column
    if count and dialect.name == "postgresql" and key is not None and key.name in columns:
        sequence = func.pg_get_serial_sequence(target.name, key.name)
        last = func.greatest(func.max(key), func.nextval(sequence) - 1)
        connection.execute(select(func.setval(sequence, last)))
    return count


def _copy(connection: Connection, into: str, rows: list[tuple[Any, ...]]) -> None:
    import psycopg

    statement = f"COPY {into} FROM STDIN"
    driver = cast("psycopg.Connection[Any]", connection.connection.driver_connection)
    try:
        with driver.cursor() as cursor, cursor.copy(statement.encode()) as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.Error as error:
        if driver.broken:
            connection.invalidate()
        raise DBAPIError.instance(statement, None, error, psycopg.Error) from error
