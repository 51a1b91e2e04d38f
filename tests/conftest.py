import os

import pytest
from hypothesis import settings

from capsight.services.home import Home

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path):
    opened = Home(tmp_path / "home")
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
