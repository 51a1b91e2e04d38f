"""Copying every table from one database to another, whichever kind each is."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    Enum,
    String,
    Table,
    column,
    func,
    literal,
    select,
    table,
    tuple_,
)
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError
from capsight.core.progress import Progress, silent
from capsight.db.bulk import BATCH, insert_rows
from capsight.db.database import Database
from capsight.db.tables import Base, Project

STAGE = "Copying the database"

_SEQUENCES = table("sqlite_sequence", column("name"), column("seq"))


def copy_database(source: Database, target: Database, progress: Progress = silent) -> None:
    """Fill `target`, which has no projects, from one view of `source`: wholly, or not at all."""
    with source.read() as reading, target.write() as writing:
        copy_tables(reading, writing, progress)


def copy_tables(source: Session, target: Session, progress: Progress = silent) -> None:
    """Rows keep their ids, and an id that `source` has handed out is not handed out again."""
    if target.scalar(select(Project.id).limit(1)) is not None:
        raise ConflictError("The database has projects already. Copy into an empty one.")
    tables, reading, writing = Base.metadata.sorted_tables, source.connection(), target.connection()
    for one in reversed(tables):
        writing.execute(one.delete())
    if writing.dialect.name == "sqlite":
        writing.exec_driver_sql("PRAGMA defer_foreign_keys = ON")  # A row may name a later one.
    total = sum(reading.execute(select(func.count()).select_from(t)).scalar_one() for t in tables)
    done = 0
    for one in tables:
        for batch in _batches(reading, one):
            rows = _storable(one, batch) if writing.dialect.name == "postgresql" else batch
            done += insert_rows(target, one, one.c.keys(), rows)
            progress(STAGE, done, total)
        _continue_ids(reading, writing, one)


def _batches(source: Connection, one: Table) -> Iterator[Sequence[Sequence[Any]]]:
    """In key order. Each is a query of its own, so no driver holds a whole table in memory."""
    key = list(one.primary_key)
    ordered = select(one).order_by(*key).limit(BATCH)
    batch = source.execute(ordered).all()
    while batch:
        yield batch
        last = tuple_(*(literal(batch[-1]._mapping[part], part.type) for part in key))
        batch = source.execute(ordered.where(tuple_(*key) > last)).all()


def _storable(one: Table, rows: Sequence[Sequence[Any]]) -> Iterable[Sequence[Any]]:
    kinds = [part.type for part in one.c]
    if not any(isinstance(kind, JSON | String) and not isinstance(kind, Enum) for kind in kinds):
        return rows
    return ([_plain(value) for value in row] for row in rows)


def _plain(value: Any) -> Any:
    """PostgreSQL has no NUL in text and no NaN or infinity in JSON, which SQLite lets in."""
    match value:
        case str() if "\0" in value:
            return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
        case dict():
            return {_plain(key): _plain(_finite(inner)) for key, inner in value.items()}
        case list():
            return [_plain(_finite(inner)) for inner in value]
    return value


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _continue_ids(source: Connection, target: Connection, one: Table) -> None:
    """The largest id may belong to a row that was deleted, and files and logs may still name it."""
    if (key := one.autoincrement_column) is None:
        return
    sequence = func.pg_get_serial_sequence(one.name, key.name)
    own = _SEQUENCES.c.name == one.name
    if source.dialect.name == "postgresql":
        handed_out = source.scalar(select(func.pg_sequence_last_value(sequence)))
    else:
        handed_out = source.scalar(select(_SEQUENCES.c.seq).where(own))
    if not (last := max(handed_out or 0, target.scalar(select(func.max(key))) or 0)):
        return
    if target.dialect.name == "postgresql":
        target.execute(select(func.setval(sequence, last)))
    elif one.dialect_options["sqlite"]["autoincrement"]:
        target.execute(_SEQUENCES.delete().where(own))
        target.execute(_SEQUENCES.insert().values(name=one.name, seq=last))
