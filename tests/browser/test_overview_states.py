"""The Overview of odd projects, its waiting and failed states, the tour and accessibility."""

import re

from playwright.sync_api import expect

from capsight.services.labels.editing import merge_labels
from tests.browser.bench import Bench
from tests.seeding_views import move_to_test, seed_views

HOSTILE = "<img src=x onerror=alert(1)> & <b>bold</b>"
ODD = {
    "one-label": {"labels": 1, "images": 20},
    "one-image": {"images": 1},
    "no-captions": {"captions": False, "images": 30},
    "identical": {"identical": True, "images": 20},
    "thousand": {"labels": 1000, "images": 60},
    "names": {"names": [HOSTILE, "very long " * 19 + "name", "W" * 120, "קוף"], "images": 30},
}
STICKING_OUT = """() => [...document.querySelectorAll('html, aside, [data-line], [data-row]')]
    .filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.outerHTML)"""


def test_odd_projects_draw_properly(home, link, screen):
    for name, shape in ODD.items():
        seed_views(home, name, **shape)
    bench, page = Bench(screen, link), screen.page
    for name in ODD:
        page.goto(f"{bench.origin}/?project={name}")
        served = bench.served(name)
        expect(bench.rows).to_have_count(len(served["rows"]))
        expect(bench.links).to_have_count(len(served["links"]))
        expect(bench.lines).to_have_count(len(served["lines"]))
        expect(bench.lines.last).to_be_in_viewport()
        expect(bench.rows.last).to_be_in_viewport()
        assert page.evaluate(STICKING_OUT) == []

    bench.line(HOSTILE).hover()
    expect(bench.tooltip).to_contain_text(HOSTILE)
    assert page.locator("img[src=x]").count() == 0


def test_waiting_failing_the_tour_and_axe(home, link, screen):
    world = seed_views(home, images=60)
    seed_views(home, "young", images=2, trained=False)
    bench, page = Bench(screen, link), screen.page
    main = page.get_by_role("main")
    screen.expect_accessible()

    before = bench.place
    screen.button("Take the tour").click()
    titles = ["label tree", "Precision", "Links", "rows", "grid", "word cloud", "Search", "Update"]
    for title in titles:
        expect(page.locator(".driver-popover-title")).to_contain_text(title)
        expect(page.locator(".driver-active-element[data-tour]")).to_be_visible()
        assert ("row" in bench.place, "label" in bench.place) == (
            title == "grid",
            title == "word cloud",
        )
        page.get_by_role("button", name=re.compile("^(Next|Done)$")).click()
    expect(page.locator(".driver-popover")).to_have_count(0)
    assert bench.place == before

    screen.requests_may_fail = True
    answer = {"status": 503, "json": {"detail": "Clustering the images."}}
    page.route("**/workbench?*", lambda route: route.fulfill(**answer))
    page.reload()
    expect(main).to_contain_text("Clustering the images.")
    answer.update(status=500, json={"detail": "The disk is gone."})
    expect(main).to_contain_text("The disk is gone.")
    page.unroute("**/workbench?*")
    screen.button("Try again").click()
    expect(bench.panel).to_contain_text("What to do next")
    expect(screen.button("Take the tour")).to_have_count(0)

    page.emulate_media(color_scheme="dark")
    bench.line("dog").click()
    bench.rows.locator("[data-image]").first.click()
    expect(screen.editor).to_be_visible()
    screen.expect_accessible()
    screen.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Move the line to another group")
    screen.button("Take the tour").click()
    expect(page.locator(".driver-popover-title")).to_contain_text("label tree")
    screen.press("Escape")
    expect(screen.editor).to_be_visible()

    page.goto(f"{bench.origin}/?project=world&image={world.images[5]}")
    screen.expect_image("train-0005.jpg")
    assert bench.place["screen"] == "review"
    page.goto(f"{bench.origin}/?project=young")
    expect(screen.queue).to_be_visible()
    screen.press("1")
    expect(main).to_contain_text("There is no detector yet")


def test_what_has_gone_leaves_an_open_page(home, link, screen):
    world = seed_views(home, images=30, captions=False)
    bench, image = Bench(screen, link), world.images[0]
    merge_labels(home, "world", "dog", "cat")
    screen.page.goto(
        f"{bench.origin}/?project=world&screen=overview&label={world.labels['dog']}&image={image}"
    )
    expect(bench.panel).to_contain_text("train-0000.jpg")
    assert "label" not in bench.place
    move_to_test(home, world, [image])
    expect(bench.panel).to_contain_text("Test images are never shown")
    expect(screen.page.get_by_role("main")).to_contain_text("29 in")
    assert all("404" in error for error in screen.errors)
    screen.requests_may_fail, screen.errors = True, []
