import io
import json
import sys

import pytest

from capsight.cli.main import main
from capsight.core.errors import NotSignedInError
from capsight.db.tables import Project
from capsight.services import access
from capsight.services.accounts import invitations, signing_in
from tests.people import PASSWORD, cheap_hashes


@pytest.fixture
def user(home, capsys, monkeypatch):
    cheap_hashes(monkeypatch)
    with home.db.write() as session:
        session.add(Project(name="p"))

    def run(line, typed="", code=0):
        words = ["capsight", "user", *line.split(), "--home", str(home.path)]
        monkeypatch.setattr(sys, "argv", words)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == code, err
        return err if code else json.loads(out) if "--json" in line else out.strip()

    return run


def test_accounts_and_roles(home, user):
    assert "standard input" in user("add one", code=1)
    assert "The projects are: p" in user("add one --project q", PASSWORD, code=1)
    assert user("list --json") == {"people": []}
    assert user("add One --project p --role owner --json", f"{PASSWORD}\n")["name"] == "one"
    assert signing_in.sign_in(home, "one", PASSWORD, "").user_id
    assert "last owner" in user("remove one p", code=1)
    user("add two --no-password")
    user("role two p reviewer")
    user("role one p viewer --force")
    user("disable two")
    assert user("list") == "one: viewer in p\ntwo: reviewer in p, no password, disabled"
    assert user("enable two --json")["disabled"] is False
    assert user("admin one") == "one: administrator"
    assert "last administrator" in user("admin one --revoke", code=1)
    assert [member["name"] for member in user("remove two p --json")["members"]] == ["one"]

    user("password one", " spaces count too \n")
    assert signing_in.sign_in(home, "one", " spaces count too ", "").user_id
    with pytest.raises(NotSignedInError):
        signing_in.sign_in(home, "one", PASSWORD, "")


def test_links_and_tokens(home, user, monkeypatch):
    monkeypatch.setenv("CAPSIGHT_PUBLIC_URL", "https://boxes.example/")
    address, secret = user("invite p --role viewer --note lab").split("#invitation=")
    assert (address, invitations.preview(home, secret).role) == ("https://boxes.example/", "viewer")
    [listed] = user("invitations p --json")["invitations"]
    assert user(f"invitations p --revoke {listed['id']}") == "No open invitations."
    assert "from 1 to 30 days" in user("invite p --days 0", code=1)

    user("add script --no-password")
    assert signing_in.preview_reset(home, user("reset script").split("=")[1]).name == "script"
    first, second = user("token script first"), user("token script second --json")["token"]
    assert user("tokens script --revoke first").startswith("second: until")
    assert (access.identify(home, first), access.recognise(home, second).name) == (None, "script")
    user("sign-out script")
    assert access.identify(home, second) is None
