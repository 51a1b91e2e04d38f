import shutil
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from capsight.api.app import create_app, has_front_end
from capsight.api.routes.entrance import sign_in_link
from capsight.api.server import Server, listen
from capsight.api.site import Site
from capsight.services.access import invite_owner
from tests.browser.screen import Screen
from tests.seeding import seed_project

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would get in the way of other tests."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("The browser tests need `chromium` on PATH.")
    assert has_front_end(), "The browser app is not built. Run `pip install -e .` again."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def screen(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(20_000)
    opened = Screen(context.new_page())
    yield opened
    context.close()
    assert opened.errors == []


@pytest.fixture
def link(home):
    """The sign-in link of a server without a worker: a test that needs one plays it."""
    with listen(Site()) as listener:
        site = replace(Site(), port=listener.getsockname()[1])
        server = Server(create_app(home, site), site)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield sign_in_link(site, invite_owner(home))
        server.should_exit = True
        thread.join()


@pytest.fixture
def toys(home):
    return seed_project(home)


@pytest.fixture
def review(toys, link, screen):
    """The screen, signed in and showing the worst image of `toys`."""
    screen.open_review(link)
    screen.expect_image("both.jpg")
    return screen
