import asyncio
import threading
from datetime import timedelta

import httpx
import pytest
from argon2 import PasswordHasher
from fastapi.testclient import TestClient
from sqlalchemy import update

from capsight.api import hashing
from capsight.api.app import create_app
from capsight.api.routes.entrance import sign_in_link
from capsight.api.site import Site
from capsight.db.tables import SignInAttempt, Token
from capsight.db.tables.base import now
from capsight.services.access import Purpose, invite_owner
from capsight.services.accounts import passwords, people, throttle
from tests.people import PASSWORD, bearer
from tests.samples import every_row

NEW = "another good phrase"


def attempt(browser, name="viewer-1", password="not the password", **headers):
    return browser.post("/api/sign-in", json={"name": name, "password": password}, headers=headers)


def signed_in(browser, **options):
    return browser.get("/api/me", **options).status_code == 200


@pytest.fixture
def low_limits(monkeypatch):
    for name, most in [("FOR_A_NAME_FROM_ONE_PLACE", 2), ("FOR_A_NAME", 4), ("FROM_ONE_PLACE", 3)]:
        monkeypatch.setattr(throttle, name, most)


def test_signing_in_and_out(home, visit):
    browser, other = visit(), visit("viewer-1")
    answer = attempt(browser, " Viewer-1 ", PASSWORD)
    assert answer.json()["roles"] == {"p": "viewer"}
    cookies = answer.headers.get_list("set-cookie")
    assert len(cookies) == 2
    assert all("HttpOnly" in cookie and "SameSite=strict" in cookie for cookie in cookies)
    secrets, stored = list(browser.cookies.values()), str(every_row(home))
    assert "$argon2id$" in stored
    assert not any(secret in stored for secret in [PASSWORD, *secrets])
    assert sorted(signed_in(visit(), headers=bearer(one)) for one in secrets) == [False, True]

    assert browser.post("/api/sign-out").status_code == 204
    assert not any(signed_in(browser, headers=bearer(secret)) for secret in secrets)
    assert signed_in(other)


def test_an_unknown_name_gets_the_same_answer_for_the_same_work(home, visit, monkeypatch):
    people.add_person(home, "no-password")
    hashes = []

    class Counting(PasswordHasher):
        def hash(self, password):
            hashes.append(password)
            return super().hash(password)

        def verify(self, stored, password):
            hashes.append(password)
            return super().verify(stored, password)

    monkeypatch.setattr(passwords, "hasher", Counting(1, 8, 1))
    names = ["viewer-1", "nobody", "no-password", "\0 odd"]
    answers = {(a.status_code, a.text) for a in (attempt(visit(), name) for name in names)}
    assert [status for status, _ in answers] == [401]
    assert len(hashes) == len(names)
    assert attempt(visit(), "no-password", "").status_code == 401


def test_only_a_few_passwords_are_hashed_at_once(stranger, monkeypatch):
    entered, release = threading.Semaphore(0), threading.Event()
    monkeypatch.setattr(hashing, "LONGEST_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(passwords, "matches", lambda *_: entered.release() or not release.wait(60))

    async def crowd():
        transport = httpx.ASGITransport(stranger.app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            first = [asyncio.create_task(attempt(client)) for _ in range(hashing.AT_ONCE)]
            for _ in first:
                assert await asyncio.to_thread(entered.acquire, timeout=60)
            during = [await attempt(client), await client.get("/api/me")]
            release.set()
            return [*during, *await asyncio.gather(*first), await attempt(client)]

    assert [answer.status_code for answer in asyncio.run(crowd())] == [429, 401, 401, 401, 401]


def test_guesses_are_limited_across_processes_until_they_are_old(home, visit):
    first = visit()
    second = TestClient(create_app(home, Site()), "http://localhost", client=("192.0.2.1", 1))
    assert {attempt(browser).status_code for browser in [first, second] * 5} == {401}
    refused = attempt(first, password=PASSWORD)
    assert refused.status_code == 429
    assert 800 < int(refused.headers["retry-after"]) <= 900
    assert attempt(visit(address="192.0.2.2"), password=PASSWORD).status_code == 200
    assert attempt(first, "owner-1", PASSWORD).status_code == 200
    assert attempt(second, password=PASSWORD).status_code == 429
    with home.db.write() as session:
        session.execute(update(SignInAttempt).values(created_at=now() - timedelta(minutes=15)))
    assert attempt(second, password=PASSWORD).status_code == 200


@pytest.mark.usefixtures("low_limits")
def test_a_stranger_cannot_keep_a_person_out_of_their_own_browser(visit):
    usual, colleague = visit("viewer-1"), visit("owner-1", "192.0.2.9")
    usual.post("/api/sign-out")
    for last in (1, 1, 2, 3):
        assert attempt(visit(address=f"192.0.2.{last}")).status_code == 401
    assert attempt(visit(address="192.0.2.4"), password=PASSWORD).status_code == 429
    assert attempt(colleague).status_code == 429  # Its mark is another account's.
    assert attempt(usual, password=PASSWORD).status_code == 200
    assert [attempt(usual).status_code for _ in range(3)] == [401, 401, 429]


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize(
    ("public_url", "forwarded", "limited"),
    [
        (None, "192.0.2.{n}", True),
        ("https://boxes.example", "192.0.2.{n}", False),
        ("https://boxes.example", "192.0.2.{n}, 198.51.100.7", True),
        ("https://boxes.example", "2001:db8::{n}", True),
        ("https://boxes.example", "2001:db8:{n}::1", False),
        ("https://boxes.example", "::ffff:192.0.2.{n}", False),
        ("https://boxes.example", "nonsense-{n}", True),
    ],
)
def test_only_a_declared_proxy_says_where_guesses_come_from(visit, public_url, forwarded, limited):
    browser = visit()
    browser.app.state.site = Site(public_url=public_url)
    for n in range(4):
        answer = attempt(browser, f"name-{n}", **{"X-Forwarded-For": forwarded.format(n=n)})
    assert answer.status_code == (429 if limited else 401)


@pytest.mark.usefixtures("low_limits")
def test_changing_a_password_ends_other_sessions_and_keeps_tokens(visit):
    browser, other = visit("viewer-1"), visit("viewer-1")
    token = bearer(browser.post("/api/me/tokens", json={"name": "script"}).json()["token"])

    def change(current, new):
        return browser.put("/api/me/password", json={"current": current, "new": new}).status_code

    assert change("", NEW) == 422
    for weak in ("short", "a" * 20, "viewer-1viewer-1", "ab cd" * 201):
        assert change(PASSWORD, weak) == 422
    assert signed_in(other)
    assert change(PASSWORD, "caf\u00e9 on the corner") == 200
    assert (signed_in(browser), signed_in(other)) == (True, False)
    assert signed_in(visit(), headers=token)
    assert attempt(visit(), password=PASSWORD).status_code == 401
    assert attempt(visit(), password="cafe\u0301 on the corner").status_code == 200
    assert [change("a guess", NEW) for _ in range(3)] == [422, 422, 429]


def test_an_owners_token_invites_nobody(home, visit):
    browser, script = visit("owner-1"), visit()
    script.headers.update(
        bearer(browser.post("/api/me/tokens", json={"name": "x"}).json()["token"])
    )
    invitation = {"url": "/api/projects/p/invitations", "json": {"role": "owner"}}
    assert (script.post(**invitation).status_code, browser.post(**invitation).status_code) == (
        403,
        200,
    )


def test_tokens_are_shown_once_expire_and_make_no_others(home, visit):
    browser, script = visit("reviewer-1"), visit()
    made = browser.post("/api/me/tokens", json={"name": "nightly", "days": 3}).json()
    script.headers.update(bearer(made.pop("token")))
    assert script.get("/api/me/tokens").json() == [made]
    assert script.post("/api/projects/p/jobs").status_code == 200
    assert script.post("/api/projects/p/tuning").status_code == 403
    assert script.post("/api/me/tokens", json={"name": "heir"}).status_code == 403
    assert script.put("/api/me/password", json={"current": PASSWORD, "new": NEW}).status_code == 403
    for body, status in [({"name": "nightly"}, 409), ({"name": " "}, 422), ({"name": "\0"}, 422)]:
        assert browser.post("/api/me/tokens", json=body).status_code == status
    assert browser.post("/api/me/tokens", json={"name": "x", "days": 10**12}).status_code == 422
    assert visit("owner-1").delete(f"/api/me/tokens/{made['id']}").status_code == 404
    assert browser.delete(f"/api/me/tokens/{made['id']}").status_code == 200
    assert not signed_in(script)

    secret = browser.post("/api/me/tokens", json={"name": "nightly"}).json()["token"]
    with home.db.write() as session:
        session.execute(update(Token).filter_by(purpose=Purpose.API).values(expires_at=now()))
    assert not signed_in(visit(), headers=bearer(secret))
    assert browser.get("/api/me/tokens").json() == []


def test_signing_out_everywhere_ends_only_ones_own(visit):
    browser, other, colleague = visit("viewer-1"), visit("viewer-1"), visit("owner-1")
    token = bearer(browser.post("/api/me/tokens", json={"name": "script"}).json()["token"])
    assert browser.post("/api/me/sign-out-everywhere").status_code == 204
    assert not any([signed_in(browser), signed_in(other), signed_in(visit(), headers=token)])
    assert signed_in(colleague)


def test_a_page_is_refused_once_somebody_else_has_its_cookie(visit):
    browser = visit("viewer-1")
    page = {"Capsight-User": str(browser.get("/api/me").json()["id"])}
    assert signed_in(browser, headers=page)
    attempt(browser, "owner-1", PASSWORD)
    assert not signed_in(browser, headers=page)


def test_the_printed_link_ends_when_an_administrator_has_a_password(home, client, visit):
    printed = invite_owner(home)
    assert signed_in(visit(), headers=bearer(printed))
    assert client.put("/api/me/password", json={"new": PASSWORD}).status_code == 200
    assert not signed_in(visit(), headers=bearer(printed))
    assert sign_in_link(Site(port=1), invite_owner(home)) == "http://127.0.0.1:1/"
    assert signed_in(client)
    assert visit("owner").get("/api/me").json()["admin"]


def test_no_owner_is_made_beside_another_administrator(home):
    people.change_person(home, "owner-1", admin=True)
    assert invite_owner(home) == invite_owner(home, Purpose.LAUNCH) == ""
    assert "owner" not in [person.name for person in people.list_people(home)]
