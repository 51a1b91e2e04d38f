import os
import shutil
from contextlib import closing

import pytest
from hypothesis import settings

from benchmarks.servers import NotInstalledError, Postgres, Redis
from capsight.db.database import Database
from capsight.services.home import Home
from tests import shapes
from tests.stores import ON_BOTH, PostgresHomes

# The test models are too small to share out, and idle threads spin against the browser.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Tests use only servers that they start, never those that the developer's shell names.
for variable in ("CAPSIGHT_DATABASE_URL", "CAPSIGHT_BROKER_URL"):
    os.environ.pop(variable, None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Run every test on PostgreSQL.")


def pytest_configure(config):
    config.addinivalue_line("markers", "both_stores: runs on SQLite and on PostgreSQL")
    config.addinivalue_line("markers", "sqlite: keeps SQLite homes, even with --postgresql")


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    if test.get_closest_marker("sqlite"):
        return
    if metafunc.config.getoption("postgresql"):
        metafunc.parametrize("store", ["postgresql"], indirect=True)
    elif test.nodeid.startswith(ON_BOTH) or test.get_closest_marker("both_stores"):
        metafunc.parametrize("store", ["sqlite", "postgresql"], indirect=True)


def _running(kind, **options):
    try:
        server = kind(**options)
    except NotInstalledError as error:
        pytest.skip(str(error))
    with server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    """Take a `new_database()` from it. A test that stops it must start it again."""
    yield from _running(Postgres, durable=False)


@pytest.fixture(scope="session")
def redis_server():
    """Take a `new_database()` from it. A test that stops it must start it again."""
    yield from _running(Redis)


@pytest.fixture(scope="session")
def migrated(postgres):
    """The URL of a database with empty tables, for `postgres.new_database` to copy."""
    url = postgres.new_database()
    Database(url).close()
    return url


@pytest.fixture(autouse=True)
def store(request):
    """The kind of database that this test's homes have."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield "sqlite"
        return
    server, template = map(request.getfixturevalue, ("postgres", "migrated"))
    # A patch of its own, which outlasts a test's `monkeypatch.undo()`.
    with pytest.MonkeyPatch.context() as patch, closing(PostgresHomes(server, template, patch)):
        yield "postgresql"


@pytest.fixture
def home(tmp_path):
    opened = Home(tmp_path / "home")
    yield opened
    opened.db.close()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Settings that train on tiny local models."""
    return shapes.write_models(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return shapes.write_world(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def _trained_once(tmp_path_factory, tiny, world):
    from capsight.services.training import train

    opened = Home(tmp_path_factory.mktemp("trained"))
    shapes.import_world(opened, world[0])
    train(opened, "shapes", tiny)
    opened.db.close()
    return opened.path


@pytest.fixture
def trained_home(_trained_once, tmp_path):
    """A home of the test's own, whose project "shapes" has one round."""
    opened = Home(shutil.copytree(_trained_once, tmp_path / "trained"))
    yield opened
    opened.db.close()


@pytest.fixture(autouse=True)
def _never_the_real_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CAPSIGHT_HOME", str(tmp_path / "home"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With CAPSIGHT_TESTS_NO_SKIP set, a test that lacks a program fails."""
    report = yield
    if report.skipped and os.environ.get("CAPSIGHT_TESTS_NO_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is not allowed here: {report.longrepr}"
    return report
