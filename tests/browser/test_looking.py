"""The queue, the address, the top bar and the states around them."""

from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from capsight.core.words import JobState
from capsight.db import tables
from capsight.services import jobs
from tests.seeding import seed_project, seed_round

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"


def test_reload_and_back_restore_the_selection(review):
    review.press("j")
    review.expect_image("two-kites.jpg")
    review.press("ArrowDown", "]")
    review.page.wait_for_url("**confidence=0.55*")
    review.page.reload()
    expect(review.selected).to_contain_text("70%")
    expect(review.page.get_by_role("slider")).to_have_value("0.55")

    review.press("f")
    review.pick("crate")
    review.expect_image("faint.jpg")
    assert review.listed() == ["faint.jpg", "gold.jpg"]
    review.page.go_back()
    review.expect_image("two-kites.jpg")
    expect(review.cards).to_have_count(5)
    review.page.go_back()
    review.expect_image("both.jpg")


def test_later_pages_skip_no_image_when_settled_ones_move_back(home, link, screen):
    seeded = seed_project(home, extra=130)
    screen.open_review(link)
    expect(screen.cards).to_have_count(60)
    for _ in range(3):
        expect(screen.selected).to_be_visible()
        screen.press("m", "x")
    screen.expect_saved()
    for shown in (60, 100):
        screen.cards.nth(shown - 1).wait_for()
        screen.cards.last.scroll_into_view_if_needed()
    expect(screen.cards).to_have_count(135)
    assert set(screen.listed()) == {f"{name}.jpg" for name in seeded.images} - {
        "test.jpg",
        "held-out.jpg",
    }


def test_the_top_bar_follows_a_job(review, home, toys):
    def run_update():
        review.button("Update").click()
        expect(bar).to_contain_text("No worker is running")
        return jobs.claim(home, "test")

    bar = review.page.get_by_role("banner")
    held = run_update()
    jobs.heartbeat(home, held, "Training", 3, 4)
    expect(bar.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "75")
    review.button("Cancel the update").click()
    expect(bar).to_contain_text("Stopping")
    jobs.finish(home, held, JobState.CANCELLED)

    jobs.finish(home, run_update(), JobState.FAILED, "The disk is full.")
    expect(review.alert).to_contain_text("The update failed. The disk is full.")

    review.press("j")
    held = run_update()
    seed_round(home, toys, 40.0)
    jobs.finish(home, held, JobState.DONE)
    expect(review.scores).to_contain_text("Round 2 mAP50 40.0 −1.5")
    expect(review.cards).to_have_count(5)
    review.expect_image("two-kites.jpg")
    assert review.listed()[:2] == ["two-kites.jpg", "both.jpg"]
    seed_round(home, toys, None)
    expect(review.scores).to_contain_text("Round 3 mAP50 too few")


def test_names_stay_text_and_fit(home, toys, link, screen):
    name = "<img src=x onerror=alert(1)> & " + "very long " * 20 + "name"
    with home.db.write() as session:
        session.get(tables.Label, toys.labels["kite"]).name = name
    screen.open_review(link)
    screen.expect_image("both.jpg")
    screen.press("j")
    expect(screen.tags).to_have_count(3)
    expect(screen.tags.first).to_contain_text(name)
    expect(screen.selected.get_by_title(name)).to_be_visible()
    assert screen.page.locator("img[src=x]").count() == 0

    measure = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    (frame,), tags = screen.editor.evaluate_all(measure), screen.tags.evaluate_all(measure)
    assert all(frame["left"] <= tag["left"] and tag["right"] <= frame["right"] for tag in tags)
    for a, b in combinations(tags, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 1 or abs(a["top"] - b["top"]) >= a["height"]
    for part in ("html", "aside > .sections", "nav > header"):
        assert screen.page.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")


def test_each_empty_state_names_the_next_step(home, link, screen):
    screen.requests_may_fail = True
    origin, main = link.split("/sign-in")[0], screen.page.get_by_role("main")
    screen.page.goto(origin)
    expect(main).to_contain_text("Ask an administrator for a link")
    screen.page.goto(link)
    expect(main).to_contain_text("capsight import")

    seed_project(home, "fresh", trained=False)
    seed_project(home)
    screen.page.goto(f"{origin}/?project=gone")
    main.get_by_role("link", name="fresh").click()
    expect(screen.scores).to_contain_text("Not trained yet")
    expect(screen.mismatches).to_contain_text("Press Update to train the first round")

    screen.button("fresh").click()
    screen.pick("toys")
    screen.page.get_by_role("region", name="Label tree").wait_for()
    screen.press("2")
    screen.expect_image("both.jpg")
    screen.page.goto(f"{origin}/?project=toys&image=9999")
    screen.button("Open the next image").click()
    screen.expect_image("both.jpg")


def test_the_chosen_theme_outlasts_a_reload(review):
    review.button("Use the dark theme").click()
    review.page.reload()
    expect(review.page.locator("html")).to_have_css("background-color", "rgb(23, 24, 28)")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(review, theme):
    review.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    for key, dialogs in (("ArrowDown", 0), ("?", 1), ("l", 1), ("m", 1)):
        review.press(key)
        expect(review.page.get_by_role("dialog")).to_have_count(dialogs)
        review.expect_accessible()
        review.press(*["Escape"] * dialogs)
