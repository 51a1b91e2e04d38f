import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.screen import stored
from tests.browser.test_looking import AXE
from tests.seeding_views import NAMES, seed_views
from tests.short_calls import PlantedModels, plant_index

MARKUP = "<img src=x onerror=alert(1)>"


class Search:
    def __init__(self, screen, world):
        self.screen, self.world, self.page = screen, world, screen.page
        self.field = self.page.get_by_role("searchbox", name="Search")
        self.wall = self.page.get_by_role("listbox", name="Search results")
        self.hits = self.wall.get_by_role("option")

    def place(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def enter(self, text):
        self.screen.press("/")
        self.page.keyboard.type(text)
        self.screen.press("Enter")

    def filter(self, name, choice):
        self.screen.button(f"Filter by {name}").click()
        self.screen.pick(choice)

    def expect_total(self, total, noun="image"):
        name = re.compile(f"^{total} {noun}s?$")
        expect(self.page.get_by_role("heading", name=name)).to_be_visible()


@pytest.fixture
def planted(monkeypatch):
    monkeypatch.setattr("capsight.api.app.NoModels", PlantedModels)


@pytest.fixture
def search(home, planted, link, screen):
    world = seed_views(home, images=160, names=[*NAMES[:7], MARKUP])
    screen.page.goto(link)
    opened = Search(screen, world)
    opened.field.wait_for()
    return opened


def test_captions_filters_scrolling_and_keys(search):
    screen, world = search.screen, search.world
    search.enter('"the meadows"')
    search.expect_total(40)
    expect(search.hits.first.locator("mark")).to_have_text("the meadow")

    dog = world.labels["dog"]
    missed = [
        i for (i, its), kind in world.mismatches.items() if (its, kind) == (dog, "not_detected")
    ]
    search.filter("label", "dog")
    search.filter("mismatch", "captions, not detected")
    search.filter("state", "unreviewed")
    search.page.reload()
    search.expect_total(len(missed))
    expect(search.field).to_have_value('"the meadows"')
    search.filter("confidence", "90")
    expect(search.page.get_by_text("Nothing was found")).to_be_visible()
    search.page.go_back()
    search.expect_total(len(missed))
    screen.button("Close the search").click()
    expect(search.field).to_have_value("")
    screen.button("Remove the label filter").click()

    search.filter("label", "onerror")
    expect(search.hits.filter(has_text=MARKUP).first).to_be_visible()
    screen.button("Remove the label filter").click()
    expect(search.wall).to_have_count(0)

    search.enter("photo")
    search.expect_total(160)
    screen.press("ArrowDown", "End", "ArrowLeft")
    expect(search.wall.get_by_alt_text("train-0158.jpg")).to_be_in_viewport()
    assert search.hits.count() < 40
    screen.press("Enter")
    expect(screen.editor).to_be_visible()
    assert search.place()["image"] == str(world.images[158])
    search.wall.evaluate("wall => wall.scrollTop = 0")
    search.wall.get_by_alt_text("train-0001.jpg").hover(force=True)
    expect(search.page.get_by_role("tooltip")).to_contain_text("train-0001.jpg")


def test_a_description_waits_for_the_index_and_says_how_far_it_is(home, search):
    screen, world = search.screen, search.world
    screen.requests_may_fail = True
    search.enter("a busy street")
    screen.button("Search by description").click()
    expect(search.page.get_by_text("The images are being indexed")).to_be_visible()
    plant_index(home, world, world.images[:30])
    expect(search.page.get_by_text(re.compile(r"3\d of 160 images are indexed"))).to_be_visible()
    expect(search.hits.first).to_contain_text("in the street")
    plant_index(home, world, world.images[30:])
    screen.button("Search again").click()
    search.expect_total(160)
    expect(search.page.get_by_text("images are indexed")).to_have_count(0)
    screen.button("Captions").click()
    expect(search.page.get_by_text("Nothing was found")).to_be_visible()


def test_more_like_this_box_leads_to_boxes_that_can_be_decided(home, search):
    screen, world = search.screen, search.world
    search.filter("label", "dog")
    search.filter("confidence", "90")
    search.hits.first.click()
    screen.tags.filter(has_text="dog").click()
    screen.press("s")
    screen.button("Remove the confidence filter").click()
    dogs = [
        its for i in world.images for its, _, _ in world.objects[i] if its == world.labels["dog"]
    ]
    search.expect_total(len(dogs) - 1, "object")

    faint = search.hits.filter(has_text=re.compile(r"[123]0%")).first.get_attribute("id")
    search.page.locator(f"#{faint}").click()
    expect(search.page.locator(f"#{faint}")).to_have_attribute("aria-selected", "true")
    expect(screen.selected).to_contain_text("dog")
    screen.press("c")
    expect(search.page.locator(f"#{faint}")).to_contain_text("boxed")
    assert [(one.kind, one.after_label_id) for one in stored(home)] == [("confirm", dogs[0])]


def test_axe_finds_nothing_serious(search):
    if not AXE.is_file():
        pytest.skip("axe-core is not installed. Run `npm ci` in frontend/.")
    search.enter("meadow")
    search.filter("state", "mismatched")
    expect(search.hits.first.locator("mark")).to_be_visible()
    search.page.evaluate(AXE.read_text(encoding="utf-8"))
    for theme in ("light", "dark"):
        search.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        found = search.page.evaluate("axe.run('search, [data-tour=images]')")["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
