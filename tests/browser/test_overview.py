"""The Overview's tree, links, rows and information panel."""

import re
from operator import itemgetter

import pytest
from playwright.sync_api import expect

from tests.browser.bench import Bench, values
from tests.browser.screen import kinds
from tests.seeding_views import seed_views

LIT = re.compile(r"\blit\b")


def test_the_tree_is_cut_to_fit_and_follows_the_selection(home, link, screen):
    world = seed_views(home, images=160, labels=60)
    bench = Bench(screen, link)
    lines = bench.served()["lines"]
    assert values(bench.lines, "data-line") == [line["key"] for line in lines]
    assert bench.place["screen"] == "overview"

    scored = next(line for line in lines if line["precision"] and line["recall"])
    for name in ("precision", "recall"):
        gauge = bench.key(scored["key"]).locator(f"[data-gauge={name}]")
        share = gauge.evaluate("bar => bar.offsetWidth / bar.parentElement.offsetWidth")
        assert share == pytest.approx(scored[name] / 100, abs=0.03)
    bench.key(scored["key"]).hover()
    expect(bench.tooltip).to_contain_text(f"{scored['recall']:.1f}")

    stack = next(line for line in lines if line["kind"] == "stack")
    bench.key(stack["key"]).click()
    for node in stack["nodes"]:
        expect(bench.key(node)).to_have_count(1)
    screen.button("Correctness").click()
    lines = bench.served(importance="correctness")["lines"]
    for line in lines:
        expect(bench.key(line["key"])).to_be_visible()
    expect(bench.lines).to_have_count(len(lines))

    group = bench.key(next(line["key"] for line in lines if line["kind"] == "expanded"))
    group.focus()
    screen.press("ArrowLeft")
    expect(group).to_have_attribute("aria-expanded", "false")
    screen.press("Enter")
    expect(group).to_have_attribute("aria-expanded", "true")
    expect(group).to_have_attribute("aria-selected", "true")
    expect(group).to_be_focused()

    screen.press("f")
    screen.pick("thing 59")
    expect(bench.line("thing 59")).to_have_attribute("aria-selected", "true")
    assert bench.place["label"] == str(world.labels["thing 59"])
    screen.page.go_back()
    screen.page.reload()
    expect(group).to_have_attribute("aria-selected", "true")
    expect(screen.button("Correctness")).to_have_attribute("aria-pressed", "true")
    screen.page.set_viewport_size({"width": 1280, "height": 1000})
    expect(bench.lines.nth(26)).to_be_in_viewport()


def test_links_lead_to_mismatches_and_decisions_settle_them(home, link, screen):
    world = seed_views(home, images=200, labels=4)
    bench, page = Bench(screen, link), screen.page
    dog, links = world.labels["dog"], bench.served()["links"]
    dogs = [one for one in links if one["line"] == f"l{dog}"]
    own, best = (max(dogs, key=itemgetter(count)) for count in ("not_detected", "matches"))
    line, row = bench.line("dog"), page.locator(f"[data-row='{own['row']}']")
    strand = page.locator(f"[data-link='l{dog}_{own['row']}']")

    for point in (line.hover, lambda: page.mouse.move(*bench.point_on(strand)), row.hover):
        page.mouse.move(0, 0)
        expect(page.locator("main .lit")).to_have_count(0)
        point()
        for mark in (line, strand, row):
            expect(mark).to_have_class(LIT)
        expect(bench.line("car")).not_to_have_class(LIT)

    for threshold in (0.3, 1):
        page.get_by_role("slider").fill(str(threshold))
        red = [one for one in links if one["rate"] >= threshold]
        expect(page.locator("[data-link].red")).to_have_count(len(red))
    assert bench.place["threshold"] == "1"

    page.mouse.move(*bench.point_on(strand))
    expect(bench.tooltip).to_contain_text(re.compile(rf"Images\s*{own['images']}"))
    page.mouse.click(*bench.point_on(strand))
    page.reload()
    sides = {
        "not_detected": page.get_by_role("region", name="In the captions, not detected"),
        "not_captioned": page.get_by_role("region", name="Detected, not in the captions"),
    }
    for kind, side in sides.items():
        expect(side.locator("[data-image]")).to_have_count(min(own[kind], 12))
        listed = values(side.locator("[data-image]"), "data-image")
        assert all(world.mismatches[int(image), dog] == kind for image in listed)

    mismatches = sum(label == dog for _, label in world.mismatches)
    tiles = sides["not_detected"].locator("[data-image]")
    settled, following = values(tiles, "data-image")[:2]
    tiles.first.click()
    expect(screen.selected).to_contain_text("dog")
    screen.press("c")
    expect(line.locator(".mismatches")).to_have_text(str(mismatches - 1))
    expect(sides["not_detected"].locator(f"[data-image='{settled}']")).to_have_count(0)
    assert bench.place["image"] == following
    screen.press("z")
    expect(line.locator(".mismatches")).to_have_text(str(mismatches))

    screen.press("e")
    assert screen.editor.bounding_box()["width"] > 900
    screen.press("n")
    screen.drag((10, 10), (50, 50), 160)
    screen.pick("car")
    screen.expect_saved()
    assert kinds(home) == ["confirm", "undo", "add"]
    screen.press("Escape", "Escape", "Escape")
    expect(bench.panel).to_contain_text("What to do next")

    page.locator(f"[data-link='l{dog}_{best['row']}']").press("Enter")
    matched = page.get_by_role("region", name="Matched")
    expect(matched.locator("[data-image]")).to_have_count(12)
    first = values(matched.locator("[data-image]"), "data-image")
    matched.get_by_role("button", name="Next page").click()
    expect(matched.locator(f"[data-image='{first[0]}']")).to_have_count(0)
    assert not set(first) & set(values(matched.locator("[data-image]"), "data-image"))


def test_names_moves_and_pins_are_saved_and_undone(home, link, screen):
    world = seed_views(home)
    bench, page = Bench(screen, link), screen.page
    dog = f"l{world.labels['dog']}"

    def parent():
        return next(line["parent"] for line in bench.served()["lines"] if line["key"] == dog)

    former = parent()
    groups = [line["key"] for line in bench.served()["lines"] if line["kind"] == "expanded"]
    other = next(key for key in groups if key != former)
    bench.key(other).focus()
    screen.press("F2")
    page.keyboard.type("<b>1 zoo</b>")
    with bench.saving():
        screen.press("Enter")
    expect(bench.line("<b>1 zoo</b>")).to_be_focused()

    with bench.saving():
        bench.drag(bench.key(dog), bench.key(other))
    assert parent() == other
    assert "label" not in bench.place
    with bench.saving():
        bench.last_edit.get_by_role("button", name="Undo").click()
    assert parent() == former
    with bench.saving():
        screen.press("Shift+Z")
    assert parent() == other
    bench.key(dog).focus()
    screen.press("g")
    with bench.saving():
        screen.pick("top level")
    expect(bench.key(dog)).to_have_attribute("aria-level", "1")

    screen.requests_may_fail = True
    page.route("**/workbench/edits", lambda route: route.abort())
    bench.rows.first.hover()
    bench.rows.first.get_by_role("button", name="Rename").click()
    page.keyboard.type("Outdoors\n")
    expect(screen.alert).to_contain_text("1 change not saved yet")
    with bench.saving():
        page.unroute("**/workbench/edits")
    page.reload()
    expect(bench.line("<b>1 zoo</b>")).to_be_visible()

    screen.button("Open Outdoors as a grid").click()
    strip = page.get_by_role("region", name="Representatives of the open row")
    tiles, pins = strip.locator("[data-image]"), strip.get_by_title("Pinned")
    expect(tiles).to_have_count(10)
    before = [int(image) for image in values(tiles, "data-image")]
    address = f"{bench.origin}/api/projects/world/workbench/images"
    members = page.request.get(address, params={"node": "root", "row": bench.place["row"]}).json()
    new = next(card["id"] for card in members["matched"] if card["id"] not in before)
    page.goto(f"{page.url}&image={new}")
    expect(tiles).to_have_count(10)
    screen.press("Shift+P")
    expect(tiles.last).to_have_attribute("data-image", str(new))
    pins.click()
    expect(pins).to_have_count(0)
    bench.drag(page.locator("[role=application][aria-busy=false]"), tiles.nth(2))
    expect(strip.get_by_role("listitem").nth(2).get_by_title("Pinned")).to_be_visible()
    screen.button("All rows").click()
    expect(bench.rows.first).to_contain_text("Outdoors")
