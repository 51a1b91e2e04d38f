import pytest
from fastapi.testclient import TestClient

from capsight.api.app import create_app
from capsight.api.site import Site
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


@pytest.fixture(scope="session")
def _app(tmp_path_factory):
    """One for all these tests, since building its routes takes longer than most of them."""
    return create_app(None, Site(port=8765), tmp_path_factory.mktemp("static"))


@pytest.fixture
def stranger(_app, home, monkeypatch):
    fresh = create_app(home, Site(port=8765)).state
    monkeypatch.setattr(_app, "state", fresh)
    with TestClient(_app, base_url="http://127.0.0.1:8765", follow_redirects=False) as client:
        yield client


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
