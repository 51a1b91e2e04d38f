from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import update

from capsight.api.app import create_app
from capsight.api.guard import LARGEST_BODY
from capsight.api.site import Site
from capsight.core.errors import InputError
from capsight.db.tables import Token
from capsight.db.tables.base import now
from capsight.services.access import Purpose, invite_owner
from capsight.services.home import Home
from tests.people import bearer


def test_the_link_sets_a_cookie_and_leaves_the_address_bar(home, stranger):
    secret = invite_owner(home)
    response = stranger.get("/sign-in", params={"token": secret, "project": "my toys & more"})
    assert response.status_code == 303
    assert response.headers["location"] == "/?project=my+toys+%26+more"
    cookie = response.headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert stranger.get("/api/projects").json() == []

    stored = b"".join(file.read_bytes() for file in home.path.glob("capsight.db*"))
    for known in (secret, *stranger.cookies.values()):
        assert known.encode() not in stored


def test_a_new_link_replaces_the_old_one_but_keeps_sessions(home, stranger):
    old = invite_owner(home)
    assert stranger.get("/api/projects", headers=bearer(old)).status_code == 200
    stranger.get("/sign-in", params={"token": old})
    invite_owner(home)
    assert stranger.get("/api/projects", headers=bearer(old)).status_code == 401
    assert stranger.get("/sign-in", params={"token": old}).status_code == 303  # A bookmark.
    assert stranger.get("/api/projects").status_code == 200
    stranger.cookies.clear()
    refused = stranger.get("/sign-in", params={"token": old})
    assert refused.status_code == 401
    assert "capsight serve" in refused.text


def test_the_link_given_to_the_browser_works_once(home, stranger):
    secret = invite_owner(home, Purpose.LAUNCH)
    assert stranger.get("/api/projects", headers=bearer(secret)).status_code == 401
    assert stranger.get("/sign-in", params={"token": secret}).status_code == 303
    stranger.cookies.clear()
    assert stranger.get("/sign-in", params={"token": secret}).status_code == 401


def test_a_session_expires(home, client):
    with home.db.write() as session:
        session.execute(update(Token).values(expires_at=now() - timedelta(seconds=1)))
    assert client.get("/api/projects").status_code == 401


def test_two_homes_share_one_browser(client, tmp_path):
    other = Home(tmp_path / "other")
    second = TestClient(
        create_app(other, Site(port=8766)), base_url="http://127.0.0.1:8766", cookies=client.cookies
    )
    assert second.get("/api/projects").status_code == 401
    second.get("/sign-in", params={"token": invite_owner(other)})
    client.cookies = second.cookies
    assert client.get("/api/projects").status_code == second.get("/api/projects").status_code == 200
    other.db.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),  # An SSH tunnel.
        ({"Host": "[::1]:8765"}, 200),
        ({"Origin": "http://127.0.0.1:8765"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "[broken"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(api, headers, status):
    response = api.client.post(f"{api.root}/jobs", headers=headers)
    assert response.status_code == status
    assert (api.get()["job"] is not None) == (status == 200)


def test_behind_a_proxy_the_public_address_counts(home):
    site = Site(port=8765, public_url="https://Boxes.example:443/")
    browser = TestClient(create_app(home, site), base_url=site.url, follow_redirects=False)
    cookie = browser.get("/sign-in", params={"token": invite_owner(home)}).headers["set-cookie"]
    assert "Secure" in cookie
    for host in ("boxes.example", "127.0.0.1:8765"):  # Some proxies rewrite it.
        headers = {"Host": host, "Origin": "https://boxes.example", "Cookie": cookie.split(";")[0]}
        assert browser.get("/api/projects", headers=headers).status_code == 200
    plain = {"Origin": "http://boxes.example"}
    assert browser.get("/api/projects", headers=plain).status_code == 403


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0"}, "needs HTTPS"),
        ({"host": ""}, "needs HTTPS"),
        ({"host": "boxes.example"}, "needs HTTPS"),
        ({"host": "0.0.0.0", "certificate": "chain.pem"}, "--public-url"),
        ({"key": "key.pem"}, "--certificate"),
        ({"public_url": "http://boxes.example"}, "HTTPS address"),
        ({"public_url": "https://boxes.example/capsight"}, "no path"),
        ({"public_url": "https://boxes.example:port"}, "HTTPS address"),
    ],
)
def test_unsafe_or_incomplete_settings_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Site(**options)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(api, chunked):
    body = b" " * (LARGEST_BODY + 1)
    response = api.client.post(f"{api.root}/decisions", content=iter([body]) if chunked else body)
    assert response.status_code == 413
    assert "large" in response.json()["detail"].lower()


def test_the_front_end_is_served_under_a_policy(home, tmp_path):
    (tmp_path / "built").mkdir()
    (tmp_path / "built" / "index.html").write_text("<title>Capsight</title>")
    browser = TestClient(create_app(home, Site(), tmp_path / "built"), base_url="http://localhost")
    page = browser.get("/?project=toys")
    assert page.text == "<title>Capsight</title>"
    policy = dict(
        part.split(maxsplit=1) for part in page.headers["content-security-policy"].split(";")
    )
    assert policy.get("script-src", policy["default-src"]) == "'self'"
    assert page.headers["cache-control"] == "no-cache"
    assert browser.get("/api/nothing").json() == {"detail": "Not Found"}


def test_a_missing_front_end_is_explained(stranger):
    response = stranger.get("/")
    assert response.status_code == 503
    assert "without its browser app" in response.text
