import pytest
from fastapi.testclient import TestClient

from capsight.db.tables import Project
from capsight.services.accounts.people import add_person
from tests.people import PASSWORD, cheap_hashes


@pytest.fixture(autouse=True)
def _team(home, monkeypatch):
    """The project "p", with an account for each role: "viewer-1" and so on."""
    cheap_hashes(monkeypatch)
    with home.db.write() as session:
        session.add(Project(name="p"))
    for role in ("viewer", "annotator", "reviewer", "owner"):
        add_person(home, f"{role}-1", PASSWORD, project_name="p", role=role)


@pytest.fixture
def visit(stranger):
    """Gives a new browser, signed in if it is given a name."""

    def open_browser(name=None, address="192.0.2.1"):
        browser = TestClient(stranger.app, base_url=str(stranger.base_url), client=(address, 1))
        if name:
            typed = {"name": name, "password": PASSWORD}
            assert browser.post("/api/sign-in", json=typed).status_code == 200
        return browser

    return open_browser
