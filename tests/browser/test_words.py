from itertools import combinations
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from capsight.db.tables import WordDecision
from tests.seeding_words import CUP, seed_words

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"


class Panel:
    def __init__(self, screen, link, home):
        self.screen, self.page, self.link, self.home = screen, screen.page, link, home
        self.world = seed_words(home)
        self.top = self.page.get_by_role("region", name="Words of the label")
        self.words = self.top.get_by_role("group").get_by_role("button")
        self.decisions = self.top.get_by_role("listitem")
        self.captions = self.page.get_by_role("region", name="Captions with the word")
        self.dialog = self.page.get_by_role("dialog")
        self.page.goto(link)

    def open(self, label):
        query = f"/?project=world&screen=overview&label={self.world.labels[label]}"
        self.page.goto(urljoin(self.link, query))
        expect(self.top.get_by_role("heading")).to_have_text(label)

    def stored(self):
        with self.home.db.read() as session:
            listed = select(WordDecision.kind, WordDecision.phrase, WordDecision.label_ids)
            return [tuple(row) for row in session.execute(listed.order_by(WordDecision.id))]

    def expect_accessible(self, part):
        if not AXE.is_file():
            pytest.skip("axe-core is not installed. Run `npm ci` in frontend/.")
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        for theme in ("light", "dark"):
            self.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            found = self.page.evaluate("part => axe.run(part)", part)["violations"]
            assert [each for each in found if each["impact"] in ("serious", "critical")] == []


@pytest.fixture
def panel(link, screen, home):
    return Panel(screen, link, home)


def test_finding_a_misleading_phrase_muting_it_and_taking_that_back(panel, screen):
    panel.open("dog")
    expect(panel.words).to_have_text(["dog", "hot dog"])
    panel.words.first.click()
    images = panel.captions.get_by_role("listitem")
    expect(images).to_have_count(10)
    expect(images.first.locator("mark")).to_have_text("Dog")
    screen.button("Next page").click()
    expect(images).to_have_count(8)
    expect(images.last).to_contain_text("dog A dog <i>naps</i> & dreams")
    images.last.click()
    expect(images.last.get_by_role("button")).to_have_attribute("aria-current", "true")
    assert f"image={panel.world.groups['dog'][-1]}" in panel.page.url
    panel.page.go_back()

    panel.words.first.focus()
    screen.press("ArrowRight", "Enter")
    panel.page.reload()
    expect(images.locator("mark")).to_have_text(["Hot-Dog"] * 6)
    screen.press("Shift+M")
    expect(panel.dialog.get_by_role("definition")).to_have_text(
        ["6", "4 go, 0 come", "67% → 100%", "67%"]
    )
    screen.press("Enter")
    expect(panel.decisions).to_have_text(["Muted “hot dog” not yet learned"])
    expect(panel.words).to_have_text(["dog"])
    expect(panel.top).to_contain_text("67% → 100%")
    expect(images.first).to_contain_text("no label")

    screen.button("Undo: Muted “hot dog”").click()
    expect(panel.words).to_have_count(2)
    assert [kind for kind, _, _ in panel.stored()] == ["mute", "undo"]
    panel.expect_accessible("aside")


def test_adding_words_through_a_lost_answer_and_switching_evidence_on(panel, screen):
    panel.open(CUP)
    expect(panel.top).to_contain_text("No caption holds this label’s name")
    screen.button("Add a word").click()
    panel.page.keyboard.insert_text("<u>never</u> seen")
    expect(panel.dialog).to_contain_text("No caption holds “u never u seen” yet")
    panel.dialog.get_by_role("textbox").fill("Table")
    expect(panel.dialog.get_by_role("img")).to_have_count(8)

    screen.requests_may_fail = True
    panel.page.route("**/word-decisions", lambda route: (route.fetch(), route.abort()), times=1)
    screen.press("Enter")
    expect(panel.dialog.get_by_role("alert")).to_contain_text("Not saved")
    screen.press("Enter")
    expect(panel.dialog).to_have_count(0)
    expect(panel.words).to_have_text(["table"])

    screen.button("Undo: Added “table”").click()
    expect(panel.decisions).to_have_count(0)
    screen.press("Shift+E")
    expect(panel.dialog.get_by_role("definition")).to_have_text(["4", "4 go, 0 come"])
    panel.dialog.get_by_role("checkbox", name="1 other label").check()
    panel.expect_accessible("dialog")
    screen.button("Switch on").click()
    expect(screen.button("Image evidence: on")).to_be_visible()
    dog, cup = panel.world.labels.values()
    assert panel.stored() == [
        ("add", "table", [cup]),
        ("undo", None, []),
        ("evidence_on", None, [dog, cup]),
    ]


def test_a_full_cloud_fits_without_overlaps_and_is_the_same_again(panel):
    def crowd(route):
        answer = route.fetch().json()
        names = ["w" * 200, "<b>bold</b>", "犬", *(f"word{'s' * n}" for n in range(17))]
        words = [{"word": name, "contribution": 0.9 - n / 30} for n, name in enumerate(names)]
        route.fulfill(json=answer | {"words": [answer["words"][0] | word for word in words]})

    def boxes():
        panel.open("dog")
        expect(panel.words).to_have_count(20)
        return panel.words.evaluate_all("all => all.map(b => b.getBoundingClientRect().toJSON())")

    panel.page.emulate_media(reduced_motion="reduce")
    panel.page.route("**/words/*", crowd)
    placed, frame = boxes(), panel.top.bounding_box()
    expect(panel.words.nth(1)).to_have_text("<b>bold</b>")
    assert all(
        frame["x"] <= b["left"] and b["right"] <= frame["x"] + frame["width"] for b in placed
    )
    for a, b in combinations(placed, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])
    assert boxes() == placed
