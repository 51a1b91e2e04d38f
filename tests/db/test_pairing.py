"""A home never opens with a database that is not its own."""

import shutil
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import select

from capsight.core.errors import StorageError
from capsight.db import pairing
from capsight.db.pairing import MARK, PENDING, SQLITE_FILE
from capsight.db.tables import Project
from capsight.services.home import Home

pytestmark = pytest.mark.sqlite


def projects(path, url, add=None, **options):
    with closing(Home(path, url, **options).db) as database, database.write() as session:
        session.add_all([Project(name=add)] if add else [])
        return session.scalars(select(Project.name)).all()


def tables(url):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall()


@pytest.fixture
def url(postgres, migrated):
    yield (made := postgres.new_database(migrated))
    postgres.drop_database(made)


def test_every_wrong_pairing_is_refused_and_changes_nothing(postgres, migrated, url, tmp_path):
    ours, theirs, local, new = (tmp_path / name for name in ("ours", "theirs", "local", "new"))
    other, empty = postgres.new_database(migrated), postgres.new_database()
    for path, address in ((ours, url), (theirs, other), (local, "")):
        projects(path, address, add=path.name)

    for path, address, message in [
        (ours, None, "keeps its data in PostgreSQL"),
        (ours, empty, "is empty"),
        (ours, other, "belongs to another home"),
        (local, empty, "keeps its data in SQLite"),
        (new, url, "is not the home of"),
    ]:
        with pytest.raises(StorageError, match=message) as refusal:
            Home(path, address)
        assert postgres.password not in str(refusal.value)
    with pytest.raises(StorageError, match="other data"):
        Home(new, url, adopt=True)

    assert tables(empty) == list(new.iterdir()) == []
    assert [file.name for file in ours.iterdir()] == [MARK]
    assert projects(shutil.move(ours, tmp_path / "moved"), url) == ["ours"]
    assert projects(local, "") == ["local"]


def test_rounds_without_their_database_are_refused(url, tmp_path):
    (tmp_path / "rounds/1").mkdir(parents=True)
    for address in ("", url):
        with pytest.raises(StorageError, match="has lost"):
            Home(tmp_path, address)
    assert not (tmp_path / SQLITE_FILE).exists()
    assert projects(tmp_path, url, add="restored", adopt=True) == projects(tmp_path, url)


def test_a_mark_that_cannot_be_read_is_explained(tmp_path):
    (tmp_path / MARK).mkdir()
    with pytest.raises(StorageError, match="permissions"):
        Home(tmp_path)


def test_another_programs_database_is_left_alone(postgres, tmp_path):
    url = postgres.new_database()
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE invoices (id integer)")
    with pytest.raises(StorageError, match="other data"):
        Home(tmp_path, url)
    assert len(tables(url)) == 1


@pytest.mark.parametrize("committed", [False, True])
def test_a_first_start_that_was_cut_short_is_finished(url, tmp_path, monkeypatch, committed):
    def write_and_die(path, content, durable):
        path.write_bytes(content)
        raise KeyboardInterrupt

    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        if committed:
            patch.setattr(pairing, "write_atomically", lambda p, c, durable: p.write_bytes(c))
            patch.setattr(Path, "replace", die)
        else:
            patch.setattr(pairing, "write_atomically", write_and_die)
        with pytest.raises(KeyboardInterrupt):
            Home(tmp_path, url)
    assert [file.name for file in tmp_path.iterdir()] == [PENDING]
    assert projects(tmp_path, url, add="toys") == projects(tmp_path, url) == ["toys"]
    assert [file.name for file in tmp_path.iterdir()] == [MARK]
