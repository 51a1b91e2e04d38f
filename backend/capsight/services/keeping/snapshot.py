"""A copy of the database as it was at one moment, taken while people go on saving."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Table, delete

from capsight.core.errors import StorageError, disk_full
from capsight.core.progress import Progress
from capsight.db.backend import BUSY_SECONDS
from capsight.db.copying import STAGE, copy_database
from capsight.db.database import Database
from capsight.db.tables import Round
from capsight.services.keeping.results import RESULTS

_BATCH = 10_000


def take_copy(database: Database, target: Path, progress: Progress) -> None:
    """Write the SQLite file `target`, without unfinished rounds. No prune may run meanwhile."""
    if database.path:
        _copy_file(database.path, target, progress)
    with closing(Database(target)) as copy:
        if not database.path:
            copy_database(database, copy, progress)  # PostgreSQL's readers hold nobody up.
        with copy.write() as session:
            session.execute(delete(Round).where(Round.number < 1))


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

    Most of the file is the rounds' results, which never change but for the removal of an image. So
    they are copied first, in short reads. One last read then takes everything else, and that
    moment is the backup's.
    """
    copy.executescript("PRAGMA main.journal_mode = OFF; PRAGMA main.synchronous = OFF")
    copy.execute("PRAGMA main.cache_size = -200000")
    copy.execute("ATTACH ? AS live", [str(source)])
    schema = copy.execute(
        "SELECT type, name, sql FROM live.sqlite_master WHERE name NOT LIKE 'sqlite%' "
        "ORDER BY rowid"
    ).fetchall()
    for _, _, statement in schema:
        copy.execute(statement)
    results = {table.name for table in RESULTS}
    others = [name for kind, name, _ in schema if kind == "table" and name not in results]

    copied: set[int] = set()
    while True:
        copy.execute("BEGIN")
        rounds = {id_ for (id_,) in copy.execute("SELECT id FROM live.rounds WHERE number > 0")}
        if rounds <= copied:
            break
        copy.execute("COMMIT")
        for round_id in sorted(rounds - copied):
            progress(STAGE, len(copied), len(rounds) + 1)
            for table in RESULTS:
                _copy_results(copy, table, round_id)
            copied.add(round_id)
    for name in others:
        copy.execute(f'INSERT INTO main."{name}" SELECT * FROM live."{name}"')
    copy.execute("DELETE FROM main.sqlite_sequence")
    copy.execute("INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence")
    copy.execute("COMMIT")

    copy.execute("DETACH live")
    for name in results:
        copy.execute(f"DELETE FROM {name} WHERE image_id NOT IN (SELECT id FROM images)")
    progress(STAGE, len(copied) + 1, len(copied) + 1)


def _copy_results(copy: sqlite3.Connection, table: Table, round_id: int) -> None:
    """SQLite may have given a new round's row the id of a removed image's, which it replaces."""
    key = [column.name for column in table.primary_key if column.name != "round_id"]
    listed, names = ", ".join(key), ", ".join(table.c.keys())
    places = [table.c.keys().index(name) for name in key]
    read = (
        f"SELECT {names} FROM live.{table.name} "
        f"WHERE round_id = ? AND ({listed}) > ({_marks(len(key))}) ORDER BY {listed} LIMIT {_BATCH}"
    )
    write = f"REPLACE INTO main.{table.name} ({names}) VALUES ({_marks(len(table.c))})"
    last = [-1] * len(key)
    while rows := copy.execute(read, [round_id, *last]).fetchall():
        copy.execute("BEGIN")
        copy.executemany(write, rows)
        copy.execute("COMMIT")
        last = [rows[-1][place] for place in places]


def _marks(count: int) -> str:
    return ", ".join("?" * count)
