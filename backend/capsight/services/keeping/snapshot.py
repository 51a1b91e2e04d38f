"""A copy of the database as it was at one moment, taken while people go on saving."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import cast

from sqlalchemy import Table, delete

from capsight.core.errors import ConflictError, StorageError, disk_full
from capsight.core.progress import Progress
from capsight.db.backend import BUSY_SECONDS
from capsight.db.copying import STAGE, copy_database
from capsight.db.database import Database
from capsight.db.tables import Caption, CheckedImage, GoldBox, Image, Round
from capsight.services.home import Home
from capsight.services.importing.run import one_at_a_time
from capsight.services.keeping.results import RESULT_TABLES

_IMPORTED = tuple(cast(Table, one.__table__) for one in (Image, Caption, CheckedImage, GoldBox))
"""Only imports change these, except that a decision clears an image's `pixels_changed`."""
_BATCH = 5_000


def take_copy(home: Home, target: Path, progress: Progress) -> None:
    """Write the SQLite file `target`, without unfinished rounds. No prune may run meanwhile."""
    if source := home.db.path:
        progress(STAGE, 0, 1)
        with one_at_a_time(home):
            _copy_file(source, target, progress)
    with closing(Database(target)) as copy:
        if not source:
            copy_database(home.db, copy, progress)  # PostgreSQL's readers hold nobody up.
        with copy.write() as session:
            session.execute(delete(Round).where(~Round.finished()))
            if session.connection().exec_driver_sql("PRAGMA foreign_key_check").first():
                raise ConflictError(
                    f"The copy of {home.db.name} has rows that refer to nothing, and would not "
                    "restore. Let any import finish, then try again."
                )


def _copy_file(source: Path, target: Path, progress: Progress) -> None:
    try:
        with closing(sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None)) as copy:
            _copy_in_parts(source, copy, progress)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
            raise disk_full(target.parent.parent) from error
        raise StorageError(
            f"Cannot copy {source}: {error}. Run `capsight doctor`, then try again."
        ) from error


def _copy_in_parts(source: Path, copy: sqlite3.Connection, progress: Progress) -> None:
    """Without WAL, a save waits for every reader, and one read of the whole file takes seconds.

    Nearly all of the file is imported rows and finished rounds' results, which stay as they are
    while no import or prune runs. So they are copied first, in short reads. One last read then
    takes everything else, and that moment is the backup's.
    """
    copy.executescript("PRAGMA main.journal_mode = OFF; PRAGMA main.synchronous = OFF")
    copy.execute("PRAGMA main.cache_size = -200000")
    copy.execute("ATTACH ? AS live", [str(source)])
    listed = "SELECT type, name, sql FROM live.sqlite_master WHERE name NOT LIKE 'sqlite%'"
    schema = copy.execute(f"{listed} ORDER BY rowid").fetchall()
    for _, _, statement in schema:
        copy.execute(statement)
    steady = {table.name for table in (*_IMPORTED, *RESULT_TABLES)}
    others = [name for kind, name, _ in schema if kind == "table" and name not in steady]

    for table in _IMPORTED:
        _copy_rows(copy, table)
    flagged = copy.execute("SELECT id FROM main.images WHERE pixels_changed").fetchall()
    copied: set[int] = set()
    while True:
        copy.execute("BEGIN")
        rounds = {id_ for (id_,) in copy.execute("SELECT id FROM live.rounds WHERE number > 0")}
        if rounds <= copied:
            break
        copy.execute("COMMIT")
        for round_id in sorted(rounds - copied):
            progress(STAGE, len(copied) + 1, len(rounds) + 2)
            for table in RESULT_TABLES:
                _copy_rows(copy, table, round_id)
            copied.add(round_id)
    for name in others:
        copy.execute(f'INSERT INTO main."{name}" SELECT * FROM live."{name}"')
    copy.executemany("REPLACE INTO main.images SELECT * FROM live.images WHERE id = ?", flagged)
    copy.execute("DELETE FROM main.sqlite_sequence")
    copy.execute("INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence")
    copy.execute("COMMIT")
    progress(STAGE, len(copied) + 2, len(copied) + 2)


def _copy_rows(copy: sqlite3.Connection, table: Table, round_id: int | None = None) -> None:
    """All of them, or one round's. The home's database is free while each batch is written."""
    columns = table.c.keys()
    key = [column.name for column in table.primary_key if column.name != "round_id"]
    names, order = ", ".join(columns), ", ".join(key)
    own = "" if round_id is None else f"round_id = {round_id} AND"
    read = (
        f"SELECT {names} FROM live.{table.name} "
        f"WHERE {own} ({order}) > ({_marks(len(key))}) ORDER BY {order} LIMIT {_BATCH}"
    )
    write = f"INSERT INTO main.{table.name} ({names}) VALUES ({_marks(len(columns))})"
    last = [-1] * len(key)
    while rows := copy.execute(read, last).fetchall():
        copy.execute("BEGIN")
        copy.executemany(write, rows)
        copy.execute("COMMIT")
        last = [rows[-1][columns.index(name)] for name in key]


def _marks(count: int) -> str:
    return ", ".join("?" * count)
