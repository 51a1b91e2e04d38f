"""The whole loop, against `capsight serve` and real training."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from capsight.db.tables import Image, Label, Mismatch, Round
from tests.browser.screen import stored


@pytest.fixture
def served(browser, trained_home):
    command = [sys.executable, "-m", "capsight", "serve", "--port", "0", "--no-browser"]
    command += ["--home", str(trained_home.path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.strip() for line in server.stdout if "/sign-in?" in line)
        finally:
            server.terminate()


def test_look_correct_update(served, trained_home, screen):
    page = screen.page
    screen.open_review(served)

    # The worst mismatch is first, with its captions and their labels.
    expect(screen.scores).to_contain_text("Round 1")
    expect(screen.mismatches.get_by_role("article").first).to_be_visible()
    expect(page.get_by_role("region", name="Captions").locator("p").first).to_be_visible()
    with trained_home.db.read() as session:
        labels = dict(session.execute(select(Label.id, Label.name)).all())
        rows = session.execute(select(Image.path, Mismatch.severity).join(Mismatch)).all()
    totals = {path: sum(one for other, one in rows if other == path) for path, _ in rows}
    listed = [totals.get(name, 0) for name in screen.listed()]
    assert listed[0] == pytest.approx(max(totals.values()))
    assert listed == pytest.approx(sorted(listed, reverse=True))

    def decide(act):
        count = len(stored(trained_home))
        with page.expect_response("**/decisions"):
            act()
        screen.expect_saved()
        (decision,) = stored(trained_home)[count:]
        return decision

    def first_detection():
        """The row of a detection that waits, in this image or in the next that has one."""
        rows = screen.boxes.get_by_role("listitem").filter(has_text="%")
        for name in screen.listed()[screen.listed().index(screen.heading.inner_text()) :]:
            screen.queue.get_by_alt_text(name, exact=True).click()
            screen.expect_image(name)
            if rows.count():
                return rows.first
        pytest.fail("No image has a detection left.")

    def click(verb):
        first_detection().get_by_role("button", name=verb).click()

    assert decide(lambda: click("Confirm")).kind == "confirm"
    assert decide(lambda: click("Reject")).kind == "reject"

    click("Relabel")
    chosen = page.get_by_role("option").last.inner_text().strip()
    relabelled = decide(lambda: screen.pick(chosen))
    assert (relabelled.kind, labels[relabelled.after_label_id]) == ("relabel", chosen)
    assert relabelled.after_box == relabelled.before_box

    with trained_home.db.read() as session:
        image = session.get(Image, relabelled.image_id)
        width, height = image.width, image.height

    def drag(start, end):
        screen.drag(*[(x * width, y * height) for x, y in (start, end)], width)

    def near(x0, y0, x1, y1):
        return pytest.approx([x0 * width, y0 * height, x1 * width, y1 * height], abs=width / 200)

    screen.press("n")
    drag((0.1, 0.1), (0.4, 0.3))
    added = decide(lambda: screen.pick(chosen))
    assert (added.kind, added.after_box) == ("add", near(0.1, 0.1, 0.4, 0.3))
    moved = decide(lambda: drag((0.25, 0.2), (0.45, 0.3)))
    assert (moved.kind, moved.before_box) == ("adjust", added.after_box)
    assert moved.after_box == near(0.3, 0.2, 0.6, 0.4)
    resized = decide(lambda: drag((0.6, 0.4), (0.8, 0.7)))
    assert (resized.kind, resized.after_box) == ("adjust", near(0.3, 0.2, 0.8, 0.7))

    expect(screen.scores).to_contain_text("6 decisions not yet learned")
    screen.button("Update").click()
    progress = page.get_by_role("progressbar")
    expect(progress).to_have_attribute("aria-valuetext", re.compile(r"\d of \d"), timeout=180_000)
    expect(screen.scores).to_contain_text("Round 2", timeout=180_000)
    expect(progress).to_have_count(0)
    with trained_home.db.read() as session:
        second = session.scalars(select(Round).filter_by(number=2)).one()
        assert second.last_decision_id == resized.id
        expect(screen.scores).to_contain_text(f"mAP50 {second.map50:.1f}")
    expect(screen.scores).to_contain_text("0 decisions not yet learned")
    expect(screen.boxes).to_contain_text("Decided")
