"""How soon the Overview is drawn in Chromium, and how smoothly it hovers and the grid zooms."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.setting import PROJECT, Figures, Setting
from capsight.api.app import create_app
from capsight.api.routes.entrance import sign_in_link
from capsight.api.server import Server, listen
from capsight.api.site import Site
from capsight.core.errors import CapsightError
from capsight.services.access import invite_owner
from capsight.services.home import Home
from capsight.services.rounds.surveying import survey_unsurveyed

WIDTH, HEIGHT = 1920, 1080

# Both times count from the start of the navigation, to the frame after the one that had it all.
_WATCH_LOADING = """
const painted = (isReady) => new Promise((resolve) => {
    const look = () => requestAnimationFrame(isReady() ? () => resolve(performance.now()) : look);
    look();
});
const drawn = () => ['line', 'link', 'row'].every((x) => document.querySelector(`[data-${x}]`));
const seen = (image) => image.naturalWidth || image.getBoundingClientRect().top > innerHeight;
window.loading = Promise.all([
    painted(drawn),
    painted(() => drawn() && [...document.querySelectorAll('[data-row] img')].every(seen)),
]);
"""
_WATCH_FRAMES = """() => {
    const times = (window.frameTimes = []);
    const note = (time) => window.frameTimes === times && times.push(time) && ask();
    const ask = () => requestAnimationFrame(note);
    ask();
}"""
_STOP_WATCHING = (
    "() => { const times = window.frameTimes; window.frameTimes = null; return times; }"
)


def figures(home: Home, setting: Setting) -> Figures:
    """Every load is in a new browser profile, so nothing is in the browser's cache.

    The first load also finds the server just started; the others give the median.
    """
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise CapsightError("This benchmark needs `chromium` on PATH.")
    while survey_unsurveyed(home, setting.progress):
        pass
    repeats = 1 if setting.quick else 5
    with serving(home) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        loads = []
        for _ in range(1 + repeats):
            with _overview(browser, home, site) as page:
                loads.append(page.evaluate("window.loading"))
        with _overview(browser, home, site) as page:
            page.evaluate("window.loading")
            hovering = _frames(page, lambda: _hover(page, repeats))
            _open_largest_row(page)
            zooming = _frames(page, lambda: _zoom(page, repeats))
    drawn, pictured = np.median(loads[1:], axis=0)
    return {
        "overview_first_ms": float(loads[0][0]),
        "overview_ms": float(drawn),
        "overview_pictures_ms": float(pictured),
        **_smoothness("hover", hovering),
        **_smoothness("zoom", zooming),
    }


@contextmanager
def serving(home: Home) -> Iterator[Site]:
    """Without a worker, whose chores would compete for the processor."""
    with listen(Site()) as listener:
        site = replace(Site(), port=listener.getsockname()[1])
        server = Server(create_app(home, site), site)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield site
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def _overview(browser: Browser, home: Home, site: Site) -> Iterator[Page]:
    link = sign_in_link(site, invite_owner(home))
    with browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}) as context:
        context.request.get(link, max_redirects=0)
        page = context.new_page()
        page.add_init_script(_WATCH_LOADING)
        page.goto(f"{link.split('/sign-in')[0]}/?project={PROJECT}&screen=overview")
        page.wait_for_selector("[data-link]", state="attached")
        yield page


def _frames(page: Page, act: Callable[[], None]) -> list[float]:
    """The milliseconds from each frame to the next."""
    page.evaluate(_WATCH_FRAMES)
    act()
    return [float(gap) for gap in np.diff(page.evaluate(_STOP_WATCHING))]


def _smoothness(name: str, frames: list[float]) -> Figures:
    return {
        f"{name}_fps": 1000 / float(np.mean(frames)),
        f"{name}_frame_p95_ms": float(np.percentile(frames, 95)),
    }


def _hover(page: Page, repeats: int) -> None:
    """Sweep down the tree, the links and the rows, a second for each."""
    for part in ("tree", "links", "rows") * repeats:
        box = page.locator(f"[data-tour={part}]").bounding_box()
        assert box is not None
        middle = box["x"] + box["width"] / 2
        page.mouse.move(middle, box["y"])
        page.mouse.move(middle, box["y"] + box["height"], steps=60)


def _open_largest_row(page: Page) -> None:
    origin = page.evaluate("location.origin")
    rows = page.request.get(f"{origin}/api/projects/{PROJECT}/workbench").json()["rows"]
    largest = max(rows, key=lambda row: row["size"])
    page.locator(f"[data-row='{largest['key']}'] button").first.click()
    _settle(page)


def _zoom(page: Page, repeats: int) -> None:
    """Into the middle of the grid and out again, including the wait for layouts and pictures."""
    for key in ("+", "-") * repeats:
        page.keyboard.press(key)
        page.wait_for_timeout(100)
        _settle(page)


def _settle(page: Page) -> None:
    page.wait_for_selector("[role=application][aria-busy=false]", timeout=120_000)
