"""What services rely on, on both databases."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import delete, func, select

from capsight.core.errors import UnavailableError
from capsight.db import backend
from capsight.db.database import Database
from capsight.db.tables import Label, Project
from capsight.services.home import Home

# Opens a new home once all its fellows are ready, and has three threads count, then insert.
COUNTER = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
from sqlalchemy import func, select
from capsight.db.tables import Project
from capsight.services.home import Home

print(flush=True)
input()
home = Home()

def add_next(_):
    with home.db.write() as session:
        session.add(Project(name=str(session.scalar(select(func.count(Project.id))))))
        session.flush()
        time.sleep(0.002)

with ThreadPoolExecutor(3) as pool:
    list(pool.map(add_next, range(20)))
"""


def names(database):
    with database.read() as session:
        return session.scalars(select(Project.name).order_by(Project.id)).all()


def second_connection(home):
    """As another process has: it shares no queue with the home's."""
    return closing(Database(home.database_url or home.db.path))


def test_processes_that_start_at_once_migrate_once_and_write_in_turn(store, request, monkeypatch):
    url = request.getfixturevalue("postgres").new_database() if store == "postgresql" else ""
    monkeypatch.setenv("CAPSIGHT_DATABASE_URL", url)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", COUNTER], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda process: process.communicate(b"\n", timeout=200), processes))
    assert [process.returncode for process in processes] == [0, 0, 0]
    with closing(Home().db) as database:
        assert names(database) == [str(number) for number in range(60)]


def test_a_cursor_on_ids_misses_nothing(home):
    """The first to take an id is the slowest to commit."""

    def add(number):
        with second_connection(home) as database, database.write() as session:
            session.add(Project(name=str(number)))
            session.flush()
            time.sleep(0.05 if number % 4 == 0 else 0)

    seen = []
    with ThreadPoolExecutor(4) as pool:
        writing = [pool.submit(add, number) for number in range(8)]
        finished = False
        while not finished:
            finished = all(write.done() for write in writing)
            with home.db.read() as session:
                seen += session.scalars(select(Project.id).where(Project.id > max(seen, default=0)))
            time.sleep(0.005)
    assert len(seen) == 8


def test_a_read_is_one_view(home):
    flushed = threading.Event()

    def add():
        with home.db.write() as session:
            session.add(Project(name="late"))
            session.flush()
            flushed.set()

    count = select(func.count(Project.id))
    with ThreadPoolExecutor(1) as pool, home.db.read() as session:
        before = session.scalar(count)
        pool.submit(add)
        assert flushed.wait(60)
        time.sleep(0.2)
        assert (before, session.scalar(count)) == (0, 0)
    assert names(home.db) == ["late"]


@pytest.mark.parametrize("serial", [True, False])
def test_a_write_that_raises_leaves_nothing_and_frees_the_lock(home, serial):
    def fail():
        with home.db.write(serial=serial) as session:
            session.add(Project(name="undone"))
            session.flush()
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    with second_connection(home) as other, other.write(serial=serial) as session:
        session.add(Project(name="kept"))
    assert names(home.db) == ["kept"]


def test_the_id_of_a_deleted_label_is_not_given_again(home):
    with home.db.write() as session:
        session.add(Project(id=1, name="toys"))
        session.flush()
        session.add(first := Label(project_id=1, name="ball"))
    with home.db.write() as session:
        session.execute(delete(Label))
        session.add(second := Label(project_id=1, name="ball"))
    assert second.id > first.id


def test_a_lock_that_stays_is_explained(home, monkeypatch):
    monkeypatch.setattr(backend, "BUSY_SECONDS", 0.05)
    with second_connection(home) as other, home.db.write():
        for database in (other, home.db):
            with pytest.raises(UnavailableError, match="locked"), database.write():
                pass
    with home.db.write() as session:
        session.add(Project(name="afterwards"))
