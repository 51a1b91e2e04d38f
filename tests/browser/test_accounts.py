"""People from their invitation to their sign-out."""

import pytest
from playwright.sync_api import expect

from capsight.api.cookies import cookie_name
from capsight.db.tables import User
from capsight.services.accounts import membership, signing_in
from tests.browser.screen import Screen, stored
from tests.people import PASSWORD, cheap_hashes, join


@pytest.fixture
def guest(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(20_000)
    opened = Screen(context.new_page())
    opened.requests_may_fail = True
    yield opened
    context.close()
    assert opened.errors == []


def fill(screen, **fields):
    for label, text in fields.items():
        screen.page.get_by_label(label.replace("_", " "), exact=True).fill(text)
    screen.press("Enter")


def test_an_invited_person_loses_no_edit_with_their_session(
    home, toys, link, screen, guest, monkeypatch
):
    cheap_hashes(monkeypatch)
    origin = link.split("/sign-in")[0]
    screen.page.request.get(link, max_redirects=0)
    screen.page.goto(f"{origin}/?screen=team")
    fill(screen, For_whom="the lab")
    invitation = screen.page.get_by_label("Invitation link").input_value()
    screen.expect_accessible()
    screen.page.close()

    # A mail is another site, from which a browser sends no strict cookie.
    guest.page.set_content(f'<a href="{invitation}">Join</a>')
    guest.page.get_by_role("link").click()
    fill(guest, Name="owner", New_password=PASSWORD, The_same_again=PASSWORD)
    expect(guest.alert).to_contain_text("is taken")
    guest.expect_accessible()
    fill(guest, Name="annotator-1")
    expect(guest.button("Your account")).to_be_visible()
    guest.page.goto(f"{origin}/?screen=review&order=mismatch")
    guest.expect_image("both.jpg")
    for name in ("Update", "Labels"):
        expect(guest.button(name)).to_have_count(0)

    # Somebody else signs in in another tab.
    other = {"name": cookie_name(home), "value": join(home, "toys", "other", "owner")}
    signing_in.sign_out_everywhere(home, "annotator-1")
    with guest.page.expect_response(lambda answer: "/decisions" in answer.url) as sent:
        guest.page.route("**/api/me", lambda route: route.abort())
        guest.page.context.add_cookies([other | {"url": origin}])
        guest.press("c")
    assert sent.value.status == 401
    guest.page.unroute("**/api/me")
    ended = guest.page.get_by_role("dialog", name="Your session has ended")
    expect(ended).to_be_visible()
    assert stored(home) == []
    fill(guest, Password=PASSWORD)
    guest.expect_saved()
    with home.db.read() as session:
        authors = [session.get(User, decision.author_id).name for decision in stored(home)]
    assert authors == ["annotator-1"]

    membership.set_role(home, "toys", "annotator-1", "viewer")
    guest.button("Your account").click()
    guest.button("Sign out").click()
    expect(guest.page.get_by_role("heading", name="You are not signed in")).to_be_visible()
    fill(guest, Name="annotator-1", Password=PASSWORD)
    guest.button("Your account").click()
    expect(guest.page.get_by_role("dialog")).to_contain_text("viewer in toys")
