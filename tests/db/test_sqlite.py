import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, select, text

from capsight.core.errors import StorageError
from capsight.db.database import Database
from capsight.db.sqlite import journal_mode
from capsight.db.tables import Project

pytestmark = pytest.mark.sqlite


@pytest.mark.parametrize("version", [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 52, 0)])
def test_mended_releases_use_wal(version):
    assert journal_mode(version) == "WAL"


@pytest.mark.parametrize("version", [(3, 40, 1), (3, 44, 5), (3, 45, 0), (3, 50, 6), (3, 51, 2)])
def test_other_releases_avoid_wal(version):
    assert journal_mode(version) == "DELETE"


def test_connections_have_the_journal_mode(home):
    with home.db.read() as session:
        mode = session.scalar(text("PRAGMA journal_mode"))
    assert mode.upper() == journal_mode(sqlite3.sqlite_version_info)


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


def test_lists_of_ids_do_not_count_against_the_limit_on_parameters(home):
    with home.db.read() as session:
        driver = session.connection().connection.driver_connection
        driver.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 10)
        assert session.scalar(select(func.count()).where(Project.id.in_(range(100)))) == 0


def test_another_kind_of_file_is_explained(tmp_path):
    (tmp_path / "notes.db").write_text("a shopping list " * 100)
    with (
        pytest.raises(StorageError, match="not a Capsight database"),
        closing(Database(tmp_path / "notes.db")),
    ):
        pass
