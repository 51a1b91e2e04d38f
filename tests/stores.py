"""Running tests that were written for any home on PostgreSQL."""

import os
from contextlib import closing

from capsight.db.copying import copy_database
from capsight.db.database import Database
from capsight.db.pairing import MARK, SQLITE_FILE
from capsight.services.home import Environment, Home

VARIABLE = "CAPSIGHT_DATABASE_URL"

ON_BOTH = (
    "tests/db/test_database.py",
    "tests/db/test_queries.py",
    "tests/db/test_transactions.py",
    "tests/api/test_decisions.py::test_a_request_sent_many_times",
    "tests/api/test_decisions.py::test_edits_build",
    "tests/api/test_review.py::test_a_new_round",
    "tests/api/test_review.py::test_filters",
    "tests/api/test_review.py::test_pages",
    "tests/api/test_review.py::test_the_",
    "tests/api/test_review.py::test_unlearned",
    "tests/api/test_sessions.py",
    "tests/services/importing/test_relinking_and_removing.py",
    "tests/services/test_annotations.py",
    "tests/services/test_jobs.py",
    "tests/services/test_publishing.py",
)
"""Tests whose ids start so always run on both databases, as does any test marked `both_stores`."""


class PostgresHomes:
    """Gives each home that a test opens a database of its own, unless the test names one.

    A home that was copied or unpacked has its rows moved there. Child processes get the database
    of the home that was opened last.
    """

    def __init__(self, server, template, monkeypatch):
        self._server, self._template, self._monkeypatch = server, template, monkeypatch
        self._by_path, self._by_mark = {}, {}
        self._open = Home.__init__
        monkeypatch.setattr(Home, "__init__", lambda *given, **named: self._init(*given, **named))

    def close(self):
        for url in self._by_path.values():
            self._server.drop_database(url)

    def _init(self, home, path=None, database_url=None, *, adopt=False):
        named = os.environ.get(VARIABLE)
        if database_url is not None or (named and named not in self._by_path.values()):
            self._open(home, path, database_url, adopt=adopt)
            return
        path = (path or Environment().home).expanduser().resolve()
        if path in self._by_path and (path / MARK).exists():
            self._open(home, path, self._by_path[path])
        else:
            self._move(home, path)
        self._monkeypatch.setenv(VARIABLE, home.database_url)

    def _move(self, home, path):
        source = None
        if (path / MARK).exists():
            source = self._by_mark[(path / MARK).read_text()]
        elif (path / SQLITE_FILE).exists():
            source = path / SQLITE_FILE
        self._by_path[path] = self._server.new_database(self._template)
        self._open(home, path, self._by_path[path], adopt=True)
        self._by_mark[(path / MARK).read_text()] = self._by_path[path]
        if source:
            with closing(Database(source)) as former:
                copy_database(former, home.db)
            (path / SQLITE_FILE).unlink(missing_ok=True)
