"""What only a server can do: refuse, restart, and wait for a client that has stalled."""

import math
import secrets
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import insert, select, text

from capsight.api.app import create_app
from capsight.api.site import Site
from capsight.core.errors import CapsightError, InputError, StorageError, UnavailableError
from capsight.db import backend, statistics
from capsight.db.bulk import insert_rows
from capsight.db.database import Database
from capsight.db.postgresql import transactions
from capsight.db.tables import Label, Project
from capsight.services.access import invite_owner
from capsight.services.home import Home

pytestmark = pytest.mark.sqlite  # These tests name their databases themselves.


@pytest.fixture
def home(postgres, migrated, tmp_path):
    opened = Home(tmp_path / "home", postgres.new_database(migrated))
    yield opened
    opened.db.close()
    postgres.drop_database(opened.database_url)


def add(database, name, **options):
    with database.write(**options) as session:
        session.add(project := Project(name=name))
    return project.id


def names(database):
    with database.read() as session:
        return session.scalars(select(Project.name).order_by(Project.id)).all()


def test_each_bad_address_is_explained_without_its_password(postgres, home):
    url, password = home.database_url, postgres.password
    postgres.execute(f"CREATE USER guest PASSWORD '{password}'")
    postgres.execute("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    for address, message in [
        (url.replace(password, password + "x"), "refused the user or password"),
        (postgres.url_of("missing"), "no such database"),
        (postgres.url_of("latin"), "encoding"),
        (url.replace("//capsight:", "//guest:"), "owner"),
        (url + "?colour=red", "option"),
        (url + "?sslmode=require", "SSL"),
        (url.replace("postgresql", "mysql"), "must look like"),
        (url.replace(password, f"a@{password}"), "%40"),
        (url.replace("@127.0.0.1", ""), "must look like"),
        (password, "must look like"),
    ]:
        with pytest.raises(CapsightError, match=message) as refusal:
            Home(home.path, address)
        assert password not in str(refusal.value)
    for scheme in ("postgres:", "postgresql+psycopg:"):
        Home(home.path, url.replace("postgresql:", scheme)).db.close()


def test_a_crash_gives_one_clear_message_and_loses_nothing(postgres, home, tmp_path):
    add(home.db, "toys")
    app = create_app(home, Site(port=8765), tmp_path / "static")
    command = [sys.executable, "-m", "capsight", "info", "toys"]
    with TestClient(app, base_url="http://127.0.0.1:8765", follow_redirects=False) as client:
        client.get("/sign-in", params={"token": invite_owner(home)})
        postgres.kill()
        try:
            ran = subprocess.run(
                command, env=home.child_environment(), capture_output=True, text=True, timeout=200
            )
            refused = client.get("/api/projects")
        finally:
            postgres.start()
        assert [project["name"] for project in client.get("/api/projects").json()] == ["toys"]
    assert (refused.status_code, ran.returncode, ran.stderr.count("\n")) == (503, 1, 1)
    assert "cannot reach its database" in refused.text
    assert "Check that the server is running" in ran.stderr
    assert postgres.password not in refused.text + ran.stderr


def test_a_restart_fails_only_the_transaction_that_it_cuts(postgres, home):
    def cut_short():
        with home.db.write() as session:
            session.add(Project(name="lost"))
            session.flush()
            postgres.stop()
            postgres.start()

    with closing(Database(home.database_url)) as idle:
        with pytest.raises(UnavailableError):
            cut_short()
        add(idle, "first")
    add(home.db, "second")
    assert names(home.db) == ["first", "second"]


def test_a_write_that_needs_no_order_passes_a_serial_one(home):
    with ThreadPoolExecutor(1) as pool, home.db.write():
        pool.submit(add, home.db, "beat", serial=False).result(30)
        assert names(home.db) == ["beat"]


def test_a_stalled_writer_is_cut_off_once_it_is_in_the_way(home, monkeypatch):
    monkeypatch.setattr(backend, "BUSY_SECONDS", 0.1)
    monkeypatch.setattr(transactions, "STALLED_SECONDS", 0.05)

    def stall(other):
        with home.db.write() as session:
            session.add(Project(name="stalled"))
            session.flush()
            with pytest.raises(UnavailableError, match="locked"):
                add(other, "first try")
            monkeypatch.setattr(backend, "BUSY_SECONDS", 60)
            other.close()
            add(other, "second try")

    with closing(Database(home.database_url)) as other, closing(Database(home.database_url)) as far:
        with far.read() as reading:
            reading.scalar(select(Project.id))
            with pytest.raises(UnavailableError):
                stall(other)
            assert reading.scalar(select(Project.id)) is None  # Slow readers are left alone.
        assert names(other) == ["second try"]


def test_many_threads_share_a_few_connections(home):
    def count(_):
        with home.db.read() as session:
            time.sleep(0.05)
            own = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            return session.scalar(text(own))

    with ThreadPoolExecutor(30) as pool:
        assert 1 < max(pool.map(count, range(30))) <= transactions.CONNECTIONS + 1


def test_the_planner_knows_a_bulk_load_at_once(home, monkeypatch):
    monkeypatch.setattr(statistics, "REST", 0)
    large, small, last = (add(home.db, name) for name in ("large", "small", "last"))
    with home.db.write() as session:
        rows = ((large, str(number), False) for number in range(10_000))
        insert_rows(session, Label, ["project_id", "name", "declared"], rows)
    with home.db.write() as session:
        session.execute(insert(Label), [{"project_id": small, "name": str(n)} for n in range(600)])
    with home.db.write() as session:
        session.add_all(Label(project_id=last, name=str(number)) for number in range(500))
    with home.db.read() as session:
        for project, count in ((large, 10_000), (small, 600), (last, 500)):
            query = f"EXPLAIN (FORMAT JSON) SELECT * FROM labels WHERE project_id = {project}"
            assert session.scalar(text(query))[0]["Plan"]["Plan Rows"] == count


def test_text_sorts_alike_under_any_locale(postgres):
    postgres.execute("CREATE DATABASE en LOCALE_PROVIDER icu ICU_LOCALE 'en' TEMPLATE template0")
    with closing(Database(postgres.url_of("en"))) as database, database.write() as session:
        session.add_all(Project(name=name) for name in ("é", "a", "z", "B"))
        assert session.scalars(select(Project.name).order_by(Project.name)).all() == list("Bazé")


def test_what_postgresql_cannot_hold_is_explained_or_replaced(home):
    with pytest.raises(InputError, match="too long"):
        add(home.db, secrets.token_hex(2000))
    with pytest.raises(StorageError, match="is full"), home.db.write() as session:
        session.execute(text("DO $$ BEGIN RAISE disk_full; END $$"))
    with home.db.write() as session:
        session.add(Project(name="a\0b", settings={"loss": [math.nan, 1.5], "NaN": -math.inf}))
    with home.db.read() as session:
        assert session.scalars(select(Project.settings)).one() == {"loss": [None, 1.5], "NaN": None}
    assert names(home.db) == ["a\N{REPLACEMENT CHARACTER}b"]
