"""Two people in one project, each on an API process of their own."""

import multiprocessing
from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from capsight.api.dependencies import cookie_name
from capsight.api.server import listen
from capsight.api.site import Site
from capsight.cli.serve import serve_beside
from tests.browser.screen import Screen, kinds, stored
from tests.people import join
from tests.seeding import MIDDLE, WIDTH


@pytest.fixture
def addresses(home, toys):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["capsight.api.app"])
    with ExitStack() as stack:
        sites = []
        for _ in range(2):
            listener = stack.enter_context(listen(Site()))
            sites.append(replace(Site(), port=listener.getsockname()[1]))
            process = processes.Process(
                target=serve_beside, args=[home.path, home.database_url or "", sites[-1], listener]
            )
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        yield [site.url for site in sites]


class Desktop:
    """One browser profile, whose tabs share a cookie and its storage."""

    def __init__(self, browser, home, address):
        self.home, self.address, self.screens = home, address, []
        self.context = browser.new_context(viewport={"width": 1280, "height": 720})
        self.context.set_default_timeout(240_000)

    def sign_in(self, name, role="annotator"):
        secret = join(self.home, "toys", name, role)
        cookie = {"name": cookie_name(self.home), "value": secret, "url": self.address}
        self.context.add_cookies([cookie])

    def tab(self, image):
        screen = Screen(self.context.new_page())
        screen.requests_may_fail = True
        screen.page.on("dialog", lambda dialog: dialog.accept())
        screen.page.goto(f"{self.address}/?screen=review&order=mismatch&image={image}")
        screen.editor.wait_for()
        self.screens.append(screen)
        return screen


@pytest.fixture
def desktops(browser, home, addresses):
    made = [Desktop(browser, home, address) for address in addresses]
    yield made
    for desktop in made:
        desktop.context.close()
        assert [error for screen in desktop.screens for error in screen.errors] == []


def test_two_people_work_on_one_image(desktops, home, toys):
    here, there = desktops
    here.sign_in("annotator-1")
    there.sign_in("annotator-2")
    first, second = here.tab(toys.images["both"]), there.tab(toys.images["both"])
    company = first.page.get_by_role("status", name="Colleagues on this image")
    expect(company).to_contain_text("annotator-2 is here too")
    expect(second.button("1 colleague here")).to_be_visible()

    # A decision arrives in place.
    second.button("Not here: ball").click()
    expect(company).to_contain_text("annotator-2 marked ball as absent")
    expect(first.mismatches).not_to_contain_text("ball")

    # Another arrives in the middle of a drag, which goes on, and ends in a conflict.
    picture = first.editor.locator("img").bounding_box()
    scale = picture["width"] / WIDTH
    x, y = picture["x"] + MIDDLE[2] * scale, picture["y"] + MIDDLE[3] * scale
    first.page.mouse.move(x, y)
    first.page.mouse.down()
    first.page.mouse.move(x + 20 * scale, y + 10 * scale, steps=2)
    with first.page.expect_response(f"**/images/{toys.images['both']}"):
        second.button("Relabel kite").click()
        second.pick("crate")
    first.page.mouse.move(x + 40 * scale, y + 30 * scale, steps=2)
    expect(first.boxes).not_to_contain_text("crate")
    first.page.mouse.up()
    asked = "You adjusted kite, but annotator-2 had relabelled kite as crate."
    expect(first.alert).to_contain_text(asked)
    first.page.reload()
    first.button("Compare").click()
    expect(first.page.get_by_role("figure", name="Theirs")).to_contain_text("annotator-2")
    expect(first.button("Keep both")).to_be_visible()
    first.expect_accessible()
    first.press("m")
    expect(second.boxes).to_contain_text("kite")
    expect(second.boxes).not_to_contain_text("crate")
    expect(first.alert).to_have_count(0)
    assert kinds(home) == ["absent", "relabel", "relabel"]
    assert stored(home)[-1].after_box == pytest.approx([240, 40, 440, 250], abs=1.5)

    # The history has both people's work, and offers each only their own to undo.
    second.page.get_by_text("History").click()
    history = second.page.get_by_role("list", name="History")
    expect(history.get_by_role("listitem")).to_contain_text(
        ["annotator-1 relabelled crate", "annotator-2 relabelled kite", "absent", "2 captions"]
    )
    expect(history.get_by_role("button")).to_have_count(2)
    second.button("Undo: annotator-2 marked ball as absent").click()
    expect(first.mismatches).to_contain_text("ball")
    second.expect_accessible()

    # Work that cannot be sent outlasts a reload and its tab, and waits for its own author.
    first.cards.filter(has=first.page.get_by_alt_text("two-kites.jpg")).click()
    first.expect_image("two-kites.jpg")
    expect(second.page.get_by_text("is here too")).to_have_count(0)
    here.context.route("**/decisions{,/batch}", lambda route: route.abort())
    first.press("c", "z", "x")
    expect(first.alert).to_contain_text("3 decisions not saved yet")
    first.page.reload()
    expect(first.alert).to_contain_text("3 decisions not saved yet")
    expect(first.boxes).not_to_contain_text("85%")
    first.page.close()
    here.context.unroute_all(behavior="wait")

    here.sign_in("viewer-1", "viewer")
    viewer = here.tab(toys.images["two-kites"])
    expect(viewer.boxes).to_contain_text("85%")
    viewer.press("c", "x")
    viewer.drag((20, 20), (120, 120), WIDTH)
    expect(viewer.page.get_by_role("main")).to_contain_text("View only")
    expect(viewer.page.get_by_role("dialog").or_(viewer.alert)).to_have_count(0)
    expect(viewer.button("Update").or_(viewer.button("Mark complete"))).to_have_count(0)
    viewer.page.close()
    assert len(kinds(home)) == 4

    here.sign_in("annotator-1")
    streams = []
    here.context.on("request", lambda one: "/events" in one.url and streams.append(one))
    leader, follower = (here.tab(toys.images["two-kites"]) for _ in range(2))
    expect(second.scores).to_contain_text("3 decisions not yet learned")
    expect(follower.scores).to_contain_text("3 decisions not yet learned")
    expect(follower.boxes).not_to_contain_text("85%")
    assert kinds(home)[4:] == ["confirm", "undo", "reject"]
    assert {one.author_id for one in stored(home)[4:]} == {stored(home)[2].author_id}

    # The two tabs share one stream, and the second takes it over.
    assert len(streams) == 1
    leader.page.close()
    second.press("a")
    expect(follower.scores).to_contain_text("4 decisions not yet learned")
