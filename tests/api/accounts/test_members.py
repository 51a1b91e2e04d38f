import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from capsight.api import dependencies
from capsight.db.tables import Invitation
from capsight.db.tables.base import now
from capsight.services.accounts import membership, people, signing_in
from tests.people import PASSWORD, bearer, join
from tests.samples import every_row
from tests.seeding import seed_project

P = "/api/projects/p"


def invite(owner, role="annotator", **fields):
    answer = owner.post(f"{P}/invitations", json={"role": role, **fields})
    assert answer.status_code == 200, answer.text
    return answer.json()["link"].removeprefix("http://127.0.0.1:8765/#invitation=")


def accept(browser, secret, name="newcomer", password=PASSWORD):
    typed = {"secret": secret, "name": name, "password": password}
    return browser.post("/api/invitation/accept", json=typed)


def roles(browser):
    return {member["name"]: member["role"] for member in browser.get(f"{P}/members").json()}


def test_an_invitation_works_once_and_survives_mistakes(home, visit):
    owner, guest = visit("owner-1"), visit()
    secret = invite(owner, "reviewer", note="for the lab")
    listed = owner.get(f"{P}/invitations")
    assert [(one["role"], one["note"]) for one in listed.json()] == [("reviewer", "for the lab")]
    assert secret not in listed.text + str(every_row(home))
    preview = guest.post("/api/invitation/preview", json={"secret": secret}).json()
    assert preview == {"project": "p", "role": "reviewer", "author": "owner-1"}

    for name, status in [("Viewer-1", 409), ("owner", 409), ("two words", 422), ("", 422)]:
        assert accept(guest, secret, name).status_code == status
    assert accept(guest, secret, password="short").status_code == 422
    assert accept(guest, secret).json()["admin"] is False
    assert roles(guest)["newcomer"] == "reviewer"
    assert accept(visit(), secret, "second").status_code == 404
    assert accept(visit(), secret, "viewer-1").status_code == 404  # It tells no names either.
    assert owner.get(f"{P}/invitations").json() == []


def test_of_two_who_accept_together_one_gets_in(visit, monkeypatch):
    secret, both = invite(visit("owner-1")), threading.Barrier(2)
    target = "capsight.services.accounts.passwords.hashed"
    monkeypatch.setattr(target, lambda *_: f"hash {both.wait(60)}")
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda name: accept(visit(), secret, name), ["one", "two"])
    assert sorted(answer.status_code for answer in answers) == [200, 404]


def test_an_account_joins_and_never_loses_by_it(home, visit):
    owner, viewer = visit("owner-1"), visit("viewer-1")
    link = {"secret": invite(owner)}
    assert owner.post("/api/me/memberships", json=link).json()["roles"] == {"p": "owner"}
    assert viewer.post("/api/me/memberships", json=link).json()["roles"] == {"p": "annotator"}
    outsider = bearer(join(home, None, "outsider", None))
    assert visit().post("/api/me/memberships", json=link, headers=outsider).status_code == 404
    joined = visit().post("/api/me/memberships", json={"secret": invite(owner)}, headers=outsider)
    assert joined.json()["roles"] == {"p": "annotator"}


@pytest.mark.parametrize("end", ["expired", "revoked", "demoted", "removed", "disabled"])
def test_an_invitation_ends(home, visit, client, end):
    owner = visit("owner-1")
    secret = invite(owner, "owner")
    if end == "expired":
        with home.db.write() as session:
            session.execute(update(Invitation).values(expires_at=now()))
    elif end == "revoked":
        owner.delete(f"{P}/invitations/{owner.get(f'{P}/invitations').json()[0]['id']}")
    elif end == "demoted":
        client.put(f"{P}/members/owner-1", json={"role": "reviewer"})
    elif end == "removed":
        client.delete(f"{P}/members/owner-1")
    else:
        client.patch("/api/admin/people/owner-1", json={"disabled": True})
    assert accept(visit(), secret).status_code == 404
    assert client.get(f"{P}/invitations").json() == []


def test_the_last_owner_stays_until_there_is_another(home, visit):
    owner = visit("owner-1")
    join(home, "p", "gone", "owner")
    people.change_person(home, "gone", disabled=True)
    assert owner.put(f"{P}/members/owner-1", json={"role": "viewer"}).status_code == 409
    assert owner.delete(f"{P}/members/owner-1").status_code == 409
    assert owner.put(f"{P}/members/viewer-1", json={"role": "owner"}).status_code == 200
    assert owner.delete(f"{P}/members/owner-1").status_code == 200
    assert owner.get(P).status_code == 404


def test_only_an_administrator_adds_an_account_by_name(home, visit, client):
    join(home, None, "outsider", None)
    owner, role = visit("owner-1"), {"role": "viewer"}
    known, unknown = (owner.put(f"{P}/members/{n}", json=role) for n in ("outsider", "nobody"))
    assert (known.status_code, known.text.replace("outsider", "nobody")) == (404, unknown.text)
    assert owner.delete(f"{P}/members/owner").status_code == 409
    assert client.put(f"{P}/members/outsider", json=role).status_code == 200
    assert roles(owner).items() >= {"outsider": "viewer", "owner": "owner"}.items()


def test_a_disabled_account_keeps_its_decisions_and_roles(home, visit, client):
    toys = seed_project(home)
    join(home, "toys", "annotator-1", "annotator")
    browser, image = visit("annotator-1"), toys.images["both"]
    said = {"key": "k", "image_id": image, "kind": "present", "label_ids": [toys.labels["ball"]]}
    assert browser.post("/api/projects/toys/decisions", json=said).status_code == 200
    client.patch("/api/admin/people/annotator-1", json={"disabled": True})

    refused = visit().post("/api/sign-in", json={"name": "annotator-1", "password": PASSWORD})
    assert (refused.status_code, "disabled" in refused.text) == (401, True)
    assert client.post("/api/admin/people/annotator-1/reset-link").status_code == 409
    kept = client.get(f"/api/projects/toys/images/{image}").json()["decisions"]
    assert [decision["author"] for decision in kept] == ["annotator-1"]
    client.patch("/api/admin/people/annotator-1", json={"disabled": False})
    assert browser.get("/api/me").status_code == 401
    assert roles(visit("annotator-1"))["annotator-1"] == "annotator"


def test_a_reset_link_works_once_and_ends_everything_else(visit, client):
    before, browser = visit("viewer-1"), visit()
    token = bearer(before.post("/api/me/tokens", json={"name": "script"}).json()["token"])
    replaced, secret = (
        client.post("/api/admin/people/viewer-1/reset-link").json()["link"].split("#reset=")[1]
        for _ in range(2)
    )

    def reset(secret, password="another good phrase"):
        return browser.post("/api/reset/accept", json={"secret": secret, "password": password})

    assert browser.get("/api/me", headers=bearer(secret)).status_code == 401
    assert [reset(replaced).status_code, reset(secret, "short").status_code] == [404, 422]
    assert before.get("/api/me").status_code == 200
    assert reset(secret).json()["name"] == browser.get("/api/me").json()["name"] == "viewer-1"
    assert reset(secret).status_code == 404
    assert {before.get("/api/me", headers=h).status_code for h in ({}, token)} == {401}


def test_the_server_keeps_an_administrator(visit, client):
    for change in ({"admin": False}, {"disabled": True}):
        assert client.patch("/api/admin/people/owner", json=change).status_code == 409
    kept = client.post("/api/admin/people/owner-1/reset-link").json()["link"].split("=")[1]
    client.patch("/api/admin/people/owner-1", json={"admin": True})
    assert client.patch("/api/admin/people/owner", json={"admin": False}).status_code == 200
    assert client.get("/api/projects").json() == []
    assert visit().post("/api/reset/preview", json={"secret": kept}).status_code == 404


@pytest.mark.parametrize(
    "shut_out",
    [
        lambda home: signing_in.sign_out_everywhere(home, "viewer-1"),
        lambda home: people.change_person(home, "viewer-1", disabled=True),
        lambda home: membership.set_role(home, "p", "viewer-1", None),
    ],
)
def test_a_stream_ends_for_somebody_who_is_shut_out(home, stranger, monkeypatch, shut_out):
    headers, checks = bearer(join(home, "p", "viewer-1", "viewer")), []

    def check(*arguments):
        if len(checks) == 1:
            shut_out(home)
        checks.append(arguments)
        return admitted(*arguments)

    admitted = dependencies.admitted
    monkeypatch.setattr(dependencies, "admitted", check)
    monkeypatch.setattr(dependencies, "RECHECK_SECONDS", 0)
    limit = threading.Timer(60, stranger.app.state.closing.set)
    limit.start()
    answer = stranger.get(f"{P}/events", headers=headers)
    limit.cancel()
    assert (answer.status_code, len(checks)) == (200, 2)


@pytest.mark.both_stores
def test_a_name_that_no_database_can_hold_is_refused(client):
    for address in ("/api/projects/%00", f"{P}/members/%00", "/api/me/tokens/%00"):
        answer = client.request("DELETE" if address.count("/") > 3 else "GET", address)
        assert answer.status_code in (404, 422), address
