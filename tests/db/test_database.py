import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text
from sqlalchemy.exc import IntegrityError

from capsight.core.errors import ConflictError, StorageError
from capsight.db import backend
from capsight.db.database import Database
from capsight.db.sqlite import journal_mode
from capsight.db.tables import Base, Label, Project


def test_the_migrations_build_the_tables_as_declared(home):
    with home.db.read() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []


@pytest.mark.parametrize("version", [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 52, 0)])
def test_mended_releases_use_wal(version):
    assert journal_mode(version) == "WAL"


@pytest.mark.parametrize("version", [(3, 40, 1), (3, 44, 5), (3, 45, 0), (3, 50, 6), (3, 51, 2)])
def test_other_releases_avoid_wal(version):
    assert journal_mode(version) == "DELETE"


def test_connections_have_the_journal_mode_and_foreign_keys(home):
    with home.db.read() as session:
        mode = session.scalar(text("PRAGMA journal_mode"))
    assert mode.upper() == journal_mode(sqlite3.sqlite_version_info)
    with pytest.raises(IntegrityError), home.db.write() as session:
        session.add(Label(project_id=404, name="orphan"))


def test_writers_that_read_first_take_turns(home):
    def add_next(_):
        with home.db.write() as session:
            session.add(Project(name=str(session.scalar(select(func.count(Project.id))))))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_next, range(12)))
    with home.db.read() as session:
        assert sorted(map(int, session.scalars(select(Project.name)))) == list(range(12))


def test_a_full_disk_is_explained_and_loses_nothing(home):
    with home.db.write() as session:
        session.add(Project(name="kept"))

    def overfill():
        with home.db.write() as session:
            session.execute(text("PRAGMA max_page_count = 1"))  # SQLite keeps the present size.
            session.add_all([Project(name="small"), Project(name="x" * 100_000)])

    with pytest.raises(StorageError, match="is full"):
        overfill()
    with home.db.read() as session:
        assert session.scalars(select(Project.name)).all() == ["kept"]


def test_a_lock_that_stays_is_explained(home, monkeypatch):
    monkeypatch.setattr(backend, "BUSY_SECONDS", 0)
    with (
        closing(Database(home.db.path)) as other,
        home.db.write() as holder,
    ):
        holder.connection()
        with pytest.raises(ConflictError, match="locked"), other.write() as session:
            session.connection()


def test_a_home_from_a_newer_release_is_left_alone(home):
    with home.db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    home.db.close()
    before = home.db.path.read_bytes()
    with pytest.raises(StorageError, match="newer Capsight"):
        Database(home.db.path)
    assert home.db.path.read_bytes() == before


def test_another_kind_of_file_is_explained(tmp_path):
    (tmp_path / "notes.db").write_text("a shopping list " * 100)
    with pytest.raises(StorageError, match="not a Capsight database"):
        Database(tmp_path / "notes.db")
