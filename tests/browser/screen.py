"""The review screen as a person works it, and the decisions that it stored."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from capsight.db.tables import Decision

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"

expect.set_options(timeout=20_000)


class Screen:
    def __init__(self, page):
        self.page = page
        self.errors = []
        self.requests_may_fail = False
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        self.queue = page.get_by_role("navigation", name="Review queue")
        self.cards = self.queue.get_by_role("listitem")
        self.editor = page.get_by_role("group", name="Image with its boxes")
        self.heading = page.get_by_role("main").get_by_role("heading")
        self.tags = self.editor.locator("[data-tag]")
        self.mismatches = page.get_by_role("region", name="Mismatches")
        self.boxes = page.get_by_role("region", name="Boxes")
        self.selected = self.boxes.locator("[aria-current=true]")
        self.scores = page.get_by_role("status", name="Scores")
        self.alert = page.get_by_role("alert")

    def _note(self, message):
        waits = "status of 503" in message.text  # Something is being prepared.
        failed = message.text.startswith("Failed to load resource")
        excused = failed and (waits or self.requests_may_fail)
        if message.type in ("error", "warning") and not excused:
            self.errors.append(message.text)

    def open_review(self, link, query="order=mismatch"):
        self.page.request.get(link, max_redirects=0)
        self.page.goto(f"{link.split('/sign-in')[0]}/?screen=review&{query}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, text):
        """Choose from the list that is open."""
        self.page.get_by_role("combobox").fill(text)
        self.press("Enter")

    def listed(self):
        return self.queue.locator("img").evaluate_all("all => all.map(image => image.alt)")

    def expect_image(self, name):
        expect(self.heading).to_have_text(name)

    def expect_saved(self):
        expect(self.page.get_by_role("status", name="Last action")).to_contain_text("Saved")

    def expect_accessible(self):
        if not AXE.is_file():
            pytest.skip("axe-core is not installed. Run `npm ci` in frontend/.")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run()")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not serious, [node["failureSummary"] + node["html"] for node in serious[0]["nodes"]]

    def drag(self, start, end, width):
        """Between two points of the image in view, which is `width` pixels wide."""
        picture = self.editor.locator("img").bounding_box()
        scale = picture["width"] / width
        first, last = [
            (picture["x"] + x * scale, picture["y"] + y * scale) for x, y in (start, end)
        ]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        self.page.mouse.move(*last, steps=3)
        self.page.mouse.up()


def stored(home):
    with home.db.read() as session:
        decisions = session.scalars(select(Decision).order_by(Decision.id)).all()
        session.expunge_all()
    return decisions


def kinds(home):
    return [decision.kind for decision in stored(home)]
