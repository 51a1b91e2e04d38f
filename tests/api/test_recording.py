import json
import logging

import pytest
from fastapi.testclient import TestClient

from capsight.core.errors import StorageError
from capsight.services import overview
from capsight.services.access import invite_owner
from capsight.services.logs import formatter
from tests.people import bearer, join
from tests.seeding import seed_project


@pytest.fixture
def logged(caplog, monkeypatch):
    """Gives the records so far, as the JSON format has them."""
    caplog.set_level(logging.INFO, "capsight")
    monkeypatch.setattr(caplog.handler, "formatter", formatter("json"))
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_a_request_is_logged_by_its_template_and_without_secrets(home, stranger, logged):
    seed_project(home)
    token, link = join(home, "toys", "annotator-1", "annotator"), invite_owner(home)
    answers = [
        stranger.get("/api/projects/toys/images/2?note=private", headers=bearer(token)),
        stranger.get("/api/projects/toys", headers=bearer("wrong-token")),
        stranger.get("/api/projects", headers={"Host": "private.example"}),
        stranger.request("PRIVATE", "/private"),
        stranger.get("/sign-in", params={"token": link}),
    ]
    stranger.get("/api/health")

    records = logged()
    assert [(one["method"], one["route"], one["status"], one.get("user")) for one in records] == [
        ("GET", "/api/projects/{project}/images/{image_id}", 200, "annotator-1"),
        ("GET", "/api/projects/{project}", 401, None),
        ("GET", "other", 400, None),
        ("other", "other", 404, None),
        ("GET", "/sign-in", 303, None),
    ]
    assert [one["request_id"] for one in records] == [
        one.headers["X-Request-ID"] for one in answers
    ]
    assert len({one["request_id"] for one in records}) == len(records)
    assert records[0]["project"] == "toys"
    assert records[0]["ms"] > 0
    for secret in (token, link, "wrong-token", "private"):
        assert secret not in json.dumps(records).lower()


@pytest.mark.parametrize(
    ("error", "status", "told"),
    [(StorageError("The disk is full."), 507, "disk is full"), (KeyError(), 500, "bug")],
)
def test_an_error_is_logged_under_the_id_that_its_answer_has(
    client, logged, monkeypatch, error, status, told
):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(overview, "list_projects", fail)
    browser = TestClient(client.app, str(client.base_url), raise_server_exceptions=False)
    browser.cookies = client.cookies
    answer = browser.get("/api/projects")
    record = logged()[-1]
    assert (record["level"], record["status"], answer.status_code) == ("error", status, status)
    assert record["request_id"] == answer.headers["X-Request-ID"]
    assert told in record["answer"]
