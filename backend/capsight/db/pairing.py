"""A home and its database belong together.

Rows name files in the home, and files that no row names get pruned. So a home must never open with
another home's database, or with an empty one. A PostgreSQL database and its home share a random
id: in the table `home_identity`, and in the file `MARK`. Neither belongs in a backup.
"""

import uuid
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, exists, inspect, select

from capsight.core.errors import StorageError, writing_to
from capsight.core.files import write_atomically
from capsight.db.database import Database
from capsight.db.tables import Project, User

SQLITE_FILE = "capsight.db"
MARK = "postgresql.id"
PENDING = f"{MARK}.pending"
"""The mark, until the database has committed the same id."""

IDENTITY = Table("home_identity", MetaData(), Column("id", String, primary_key=True))


def open_database(home: Path, url: str | None, *, adopt: bool = False) -> Database:
    """The home's own database, migrated. A new home and an empty database become a pair.

    With `adopt`, a home that already has files is paired with a database that has no projects
    or accounts, which the caller then fills. A SQLite file in that home is no longer used.
    """
    with writing_to(home):
        mark = _read(home / MARK)
    if not url:
        if mark is not None:
            raise StorageError(
                f"The home {home} keeps its data in PostgreSQL. "
                "Set CAPSIGHT_DATABASE_URL to its database, or choose another home with --home."
            )
        if not adopt and not (home / SQLITE_FILE).exists():
            _check_no_rounds(home)
        return Database(home / SQLITE_FILE)
    database = Database(url, migrate=False)
    try:
        with database.read() as session:
            stored = _stored_id(session.connection())
        if stored is None or stored != mark:
            _pair(home, database, adopt)
        database.migrate()
    except BaseException:
        database.close()
        raise
    return database


def _pair(home: Path, database: Database, adopt: bool) -> None:
    with database.write() as session:
        connection = session.connection()
        stored = _stored_id(connection)
        if stored is None or stored not in (_read(home / PENDING), _read(home / MARK)):
            if not adopt:
                _check_new(home, database.name, stored)
            _check_empty(connection, database.name)
            identity = uuid.uuid4().hex
            IDENTITY.create(connection, checkfirst=True)
            connection.execute(IDENTITY.delete())
            connection.execute(IDENTITY.insert().values(id=identity))
            write_atomically(home / PENDING, f"{identity}\n".encode(), durable=True)
    with writing_to(home), suppress(FileNotFoundError):  # Another process may have been quicker.
        (home / PENDING).replace(home / MARK)


def _check_new(home: Path, name: str, stored: str | None) -> None:
    if (home / MARK).exists():
        state = "belongs to another home" if stored else "is empty"
        raise StorageError(
            f"The home {home} has a database already, but {name} {state}. Set "
            "CAPSIGHT_DATABASE_URL to the home's own database, or restore a backup into a new home."
        )
    if (home / SQLITE_FILE).exists():
        raise StorageError(
            f"The home {home} keeps its data in SQLite, but CAPSIGHT_DATABASE_URL is set. Unset "
            "it, or move the data: run `capsight backup` without it, then `capsight restore` with "
            "it and a new home."
        )
    if stored:
        raise StorageError(
            f"The folder {home} is not the home of {name}. Point --home or CAPSIGHT_HOME at the "
            f"folder that holds its {MARK}, and check that it is mounted."
        )
    _check_no_rounds(home)


def _check_no_rounds(home: Path) -> None:
    if any((home / "rounds").glob("*")):
        raise StorageError(
            f"The home {home} holds trained rounds, but has lost its {SQLITE_FILE} or {MARK}. "
            "Put that file back, or restore a backup into a new home."
        )


def _check_empty(connection: Connection, name: str) -> None:
    tables = set(inspect(connection).get_table_names()) - {IDENTITY.name}
    ours = {"alembic_version", "rounds", "gold_boxes"} <= tables
    used = select(exists(Project.id) | exists(User.id))
    if tables and (not ours or connection.scalar(used)):
        raise StorageError(
            f"There is other data in {name}. Set CAPSIGHT_DATABASE_URL to an empty database."
        )


def _stored_id(connection: Connection) -> str | None:
    known = inspect(connection).has_table(IDENTITY.name)
    return connection.scalar(select(IDENTITY.c.id)) if known else None


def _read(mark: Path) -> str | None:
    try:
        return mark.read_text(errors="replace").strip()
    except FileNotFoundError:
        return None
