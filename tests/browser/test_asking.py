"""Questions by expected gain, the wall, what decisions reach, and Snap."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.asking import Asking, plant_features
from tests.browser.screen import kinds, stored
from tests.seeding_views import seed_views
from tests.short_calls import PlantedModels


@pytest.fixture
def models(monkeypatch):
    planted = PlantedModels()
    monkeypatch.setattr("capsight.api.app.NoModels", lambda: planted)
    return planted


@pytest.fixture
def asking(home, models, link, screen):
    world = seed_views(home, images=100, labels=4, topics=2)
    plant_features(home, world)
    return Asking(screen, link, world)


def test_one_key_or_one_drag_answers_a_question(asking, screen, home, models):
    asking.open("confidence=1")
    asked = asking.served("questions")["items"]
    asking.expect_asked(asked[0])
    assert screen.listed()[:20] == [one["image"]["name"] for one in asked[:20]]
    expect(screen.selected).to_contain_text(f"{asked[0]['detection']['confidence']:.0%}")
    expect(asking.question.get_by_role("listitem")).to_have_count(len(asked[0]["motives"]) or 1)
    screen.expect_accessible()

    def redraw(question):
        """From inside the box, which must not move it."""
        x0, y0, x1, y1 = question["detection"]["box"]
        screen.drag((x0 + 6, y0 + 6), (x1 + 3, y1 + 3), question["image"]["width"])

    def elsewhere(question):
        screen.drag((10, 1), (40, 9), question["image"]["width"])

    def relabel(question):
        screen.press("l")
        screen.pick("")

    answers = [lambda _, key=key: screen.press(key) for key in "cxa"] + [relabel, redraw, elsewhere]
    for answer, question, following in zip(answers, asked, asked[1:], strict=False):
        answer(question)
        asking.expect_asked(following)
    screen.expect_saved()
    assert kinds(home) == ["confirm", "reject", "absent", "relabel", "adjust", "add"]
    for decision, question in zip(stored(home), asked, strict=False):
        labels = [decision.before_label_id, decision.after_label_id, *decision.label_ids]
        assert decision.image_id == question["image"]["id"]
        assert question["detection"]["label_id"] in labels
    redrawn = np.add(asked[4]["detection"]["box"], (6, 6, 3, 3))
    assert stored(home)[4].after_box == pytest.approx(redrawn, abs=1)
    expect(screen.cards.filter(has_text="Answered")).to_have_count(6)

    screen.press("z")
    asking.expect_asked(asked[5])
    assert models.hinted == []  # Nobody has snapped.

    screen.button("Most expected gain first").click()
    screen.pick("mismatch")
    screen.expect_image(asking.served("images")["items"][0]["name"])
    expect(asking.question).to_have_count(0)
    assert asking.place["order"] == "mismatch"


def test_the_wall_decides_what_is_on_the_screen_as_one_step(asking, screen, home):
    page = screen.page
    asking.open()
    expect(asking.question).to_be_visible()
    label = asking.served("questions", wall=True)["labels"][0]["label_id"]
    listed = asking.served("questions", wall=True, label=label)["items"]
    names = [f"Wrong: {one['image']['name']}" for one in listed]
    page.route(f"**/images/{listed[4]['image']['id']}/around*", lambda route: route.abort())
    screen.requests_may_fail = True
    screen.press("w")
    expect(asking.crops.first.get_by_role("button").first).to_have_accessible_name(names[0])
    shown = asking.crops.count()
    assert asking.place["mode"] == "wall"
    assert 5 < shown < len(listed)
    expect(asking.crops.last).to_be_in_viewport(ratio=1)

    screen.button(names[0]).click()
    screen.press("ArrowRight", "Space", "ArrowRight", "l")
    screen.pick("")
    expected = f"{shown - 4} accepted, 2 rejected, 1 relabelled"
    expect(page.get_by_role("main")).to_contain_text(expected)
    screen.expect_accessible()

    # The server is away, and nothing is lost.
    page.route("**/decisions{,/batch}", lambda route: route.abort())
    screen.press("Enter")
    expect(screen.button(names[shown])).to_be_visible()
    expect(screen.alert).to_contain_text(f"{shown - 1} decisions not saved yet")
    page.unroute("**/decisions{,/batch}")
    screen.expect_saved()
    seen = [one for number, one in enumerate(listed[:shown]) if number != 4]
    assert kinds(home) == ["reject", "reject", "relabel"] + ["confirm"] * (shown - 4)
    assert [(one.image_id, one.before_box or one.after_box) for one in stored(home)] == [
        (one["image"]["id"], one["detection"]["box"]) for one in seen
    ]
    expect(asking.reach).to_contain_text(re.compile(r"also reaches \d+ similar"))

    screen.press("z")
    expect(screen.button(names[1])).to_have_attribute("aria-pressed", "true")
    screen.expect_saved()
    assert asking.served("questions", wall=True, label=label)["total"] == len(listed)

    screen.press("ArrowRight", "e")
    expect(screen.editor).to_be_visible()
    screen.press("w")
    expect(screen.button(names[0])).to_have_attribute("aria-pressed", "true")


def test_what_a_decision_reaches_can_be_vetoed_and_restored(asking, screen, home):
    asking.open()
    asking.expect_asked(asking.served("questions")["items"][0])
    screen.press("x")
    screen.expect_saved()
    (decision,) = stored(home)
    reach = asking.served("reach", decision=decision.id)
    total = reach["total"]
    expect(asking.reach).to_contain_text(f"also reaches {total} similar boxes")

    screen.press("v")
    boxes = asking.dialog.locator("[aria-pressed]")
    expect(boxes).to_have_count(total)
    expect(boxes.first).to_contain_text(re.compile(r"Not \w+\s+hop 1 · w 0.90"))
    screen.expect_accessible()

    def expect_vetoed(numbers):
        expect(asking.dialog.get_by_role("status")).to_contain_text(f", {len(numbers)} vetoed")
        expect(asking.dialog.locator("[aria-pressed=true]")).to_have_count(len(numbers))
        items = asking.served("reach")["items"]
        assert [number for number, one in enumerate(items) if one["vetoed"]] == list(numbers)

    boxes.nth(2).click()
    expect_vetoed([2])
    screen.button("Veto all").click()
    expect_vetoed(range(total))
    screen.page.reload()
    screen.button("Let it spread").click()
    expect_vetoed([2])
    boxes.nth(2).click()
    expect_vetoed([])

    screen.button("1 decision").click()
    screen.pick(
        next(n for n, id_ in asking.world.labels.items() if id_ != decision.before_label_id)
    )
    expect(asking.dialog).to_contain_text("No other box is reached")
    screen.press("Escape")

    asking.open(f"image={decision.image_id}")
    screen.page.get_by_role("button", name="Reach of: Rejected").click()
    expect(boxes).to_have_count(total)


def test_snap_tightens_and_never_loses_the_rough_box(asking, screen, home, models):
    page = screen.page
    asking.open()
    asked = asking.served("questions")["items"]
    last = page.get_by_role("status", name="Last action")

    def tight(question):
        sides = [question["image"]["width"], question["image"]["height"]] * 2
        return [side * share for side, share in zip(sides, models.box, strict=True)]

    # One key, while the model is still on its way.
    waiting = {"detail": "Downloading Snap's model: 40%."}
    page.route("**/snap", lambda route: route.fulfill(status=503, json=waiting))
    asking.expect_asked(asked[0])
    screen.press("b")
    expect(screen.editor).to_contain_text("Downloading Snap's model: 40%.")
    page.unroute("**/snap")
    expect(last).to_contain_text("Snapped")
    screen.expect_saved()
    (snapped,) = stored(home)
    assert (snapped.before_box, snapped.after_box) == (
        asked[0]["detection"]["box"],
        tight(asked[0]),
    )
    with page.expect_response(f"**/images/{asked[1]['image']['id']}/snap/prepare"):
        screen.press("c")

    # One click.
    asking.expect_asked(asked[1])
    screen.button("Snap").click()
    asking.click(50, 2, asked[1]["image"]["width"])
    expect(asking.question).to_contain_text("Answered")
    screen.expect_saved()
    assert stored(home)[-1].after_box == tight(asked[1])
    assert len(models.asked[-1].prompt) == 2
    screen.press("c")

    # A rough box. Undo gives it back.
    asking.expect_asked(asked[2])
    screen.drag((10, 1), (40, 9), asked[2]["image"]["width"])
    expect(last).to_contain_text("Snapped")
    screen.expect_saved()
    rough, snapped = stored(home)[-2:]
    assert (snapped.before_box, snapped.after_box) == (rough.after_box, tight(asked[2]))
    screen.press("z", "c")

    screen.requests_may_fail = True
    page.route("**/snap", lambda route: route.abort())
    asking.expect_asked(asked[3])
    screen.drag((10, 1), (40, 9), asked[3]["image"]["width"])
    expect(screen.alert).to_contain_text("Snap failed")
    screen.expect_saved()
    assert kinds(home)[-2:] == ["undo", "add"]
    assert stored(home)[-1].after_box == pytest.approx([10, 1, 40, 9], abs=1)


def test_the_panel_steps_through_results_and_grids(asking, screen):
    page = screen.page
    asking.open()
    origin = asking.link.split("/sign-in")[0]
    heading = page.get_by_role("region", name="This image").get_by_role("heading").first
    found = [hit["image"] for hit in asking.served("search", q="meadow")["items"]]
    page.goto(f"{origin}/?screen=overview&q=meadow")
    expect(page.get_by_role("option").first).to_contain_text("meadow")
    page.get_by_role("option").first.click()
    expect(heading).to_have_text(found[0]["name"])
    screen.press("j", "j", "k")
    expect(heading).to_have_text(found[1]["name"])

    # The preselected box is an example, and its neighbours open with their boxes selected.
    screen.press("s")
    like = asking.place["like"]
    assert like.startswith(f"{found[1]['id']}_")
    alike = asking.served("search", by="box", like=like)["items"]
    expect(page.get_by_role("heading", name="objects")).to_be_visible()
    page.get_by_role("option").first.click()
    screen.press("j")
    expect(heading).to_have_text(alike[1]["image"]["name"])
    expect(page.get_by_role("option").nth(1)).to_have_attribute("aria-selected", "true")

    page.goto(f"{origin}/?screen=overview&row={asking.served('workbench')['rows'][0]['key']}")
    expect(page.get_by_role("region", name="Grid").locator("canvas").first).to_be_visible()
    screen.press("j", "j")
    second = asking.place["image"]
    screen.press("k")
    expect(screen.editor).to_be_visible()
    screen.press("e")
    screen.button("Next image").click()
    assert asking.place["image"] == second
