import re
from functools import partial
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from capsight.analytics import cluster_counts
from capsight.analytics.grid.layout import lay_out
from capsight.services.grid import layouts
from capsight.services.grid.views import CellState
from capsight.services.workbench.reading import Wish, workbench
from tests.browser.grid import Grid
from tests.seeding_views import seed_views

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"


@pytest.fixture(autouse=True)
def one_row(monkeypatch):
    """So that a few hundred images make cells too small for pictures."""
    monkeypatch.setattr(cluster_counts, "LEAST_IN_ROW", 1000)


def reds(colours):
    return [red > green + 60 for red, green, _, _ in colours]


def pictures(colours):
    """A tile that waits for its picture is faint."""
    return all(alpha > 100 for *_, alpha in colours)


def overlap(a, b):
    return all(
        a[at] < b[at] + b[size] and b[at] < a[at] + a[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_a_crowded_row_from_small_cells_down_to_pictures(home, link, screen, monkeypatch):
    monkeypatch.setattr(layouts, "lay_out", partial(lay_out, most=280))
    world = seed_views(home, images=420, labels=3, topics=1)
    label = world.labels["dog"]
    grid = Grid(home, screen, link, label=label)
    page, level = screen.page, grid.level
    wrong = [world.mismatches.get((image, label)) is not None for image in level.images]
    assert len(level.images) > len(grid.cells) == 280

    # Cells are red for their own image, and have a red corner for those beneath.
    screen.press("w")
    expect(grid.callouts).to_have_count(0)
    grid.expect_colours(0.2, 0.8, lambda c: reds(c) == [wrong[i[0]] for i in grid.cells.values()])
    beneath = [any(wrong[index] for index in held) for held in grid.cells.values()]
    assert reds(grid.colours(0.8, 0.1)) == beneath
    hiding = next(cell for cell, held in grid.cells.items() if any(wrong[i] for i in held[1:]))
    grid.mouse.move(*grid.point(*hiding))
    expect(grid.tooltip).to_contain_text(re.compile(r"\.jpg.*Mismatched beneath\s*[1-9]"))
    expect(grid.stage.get_by_role("figure")).to_be_visible()

    screen.press("w")
    expect(grid.callouts.nth(2)).to_be_visible()
    boxes = [callout.bounding_box() for callout in grid.callouts.all()]
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    grid.callouts.first.click()
    expect(grid.callouts.first).to_have_attribute("aria-current", "true")
    assert level.scores[level.images.index(int(grid.place("image")))] == max(level.scores)
    screen.press("Escape", "w")

    grid.drag(grid.point(2, 1), grid.point(7, 4))
    inside = [i for (c, r), held in grid.cells.items() if 2 <= c <= 7 and 1 <= r <= 4 for i in held]
    counts = f"{len(inside)} selected {sum(wrong[index] for index in inside)} mismatched"
    expect(grid.selection).to_have_text(counts)
    screen.button("Zoom into the selection").click()
    grid.rest()
    assert sorted(grid.level.images) == sorted(level.images[index] for index in inside)
    assert len(grid.cells) == len(inside) > 6 * 4
    grid.expect_colours(0.3, 0.65, pictures)

    grid.mouse.dblclick(*grid.point(1, 1))
    expect(page).to_have_url(re.compile(r"zoom=2\.1\.6\.4_"))
    page.reload()
    grid.rest()
    assert len(grid.level.sizes) == 3
    grid.mouse.move(*grid.point(0, 0))
    grid.mouse.wheel(0, 100)
    expect(grid.crumb).to_have_text(f"{len(inside)} images")
    screen.button("Whole row").click()
    expect(grid.crumb).to_have_text(f"{len(level.images)} images")
    page.evaluate("history.go(-4)")
    expect(grid.selection).to_have_text(counts)


def test_the_keys_select_step_decide_and_zoom(home, link, screen):
    world = seed_views(home, images=40)
    grid = Grid(home, screen, link)
    grid.mouse.click(*grid.point(0, 0))
    grid.expect_open(grid.image_at(0, 0))
    screen.press("ArrowRight", "Shift+ArrowDown", *["Shift+ArrowRight"] * 4, "Shift+ArrowDown")
    screen.press("Shift+ArrowLeft")
    grid.expect_open(grid.image_at(4, 2))
    expect(grid.selection).to_contain_text("12 selected")

    screen.press("+")
    grid.rest()
    assert (grid.level.columns, grid.level.rows) == (4, 3)
    screen.press("Escape", "j")
    scores = dict(zip(grid.level.images, grid.level.scores, strict=True))
    expect(grid.view.get_by_role("status", name="Place in the grid")).to_have_text("1 of 12")
    worst, mismatched = int(grid.place("image")), sum(score > 0 for score in scores.values())
    assert scores[worst] == max(scores.values()) > 0
    grid.expect_open(worst)

    # Settling it changes its cell, and not the order of the steps.
    screen.press(*["a"] * sum(image == worst for image, _ in world.mismatches))
    expect(grid.selection).to_have_text(f"{mismatched - 1} mismatched")
    expect(grid.view.get_by_role("list", name="Legend of the grid")).to_contain_text("Settled")
    grid.rest()
    assert grid.level.states[grid.level.images.index(worst)] == CellState.SETTLED
    screen.press("j")
    assert scores[int(grid.place("image"))] == sorted(scores.values())[-2]
    screen.press("k")
    grid.expect_open(worst)
    screen.press("0")
    expect(grid.crumb).to_have_text(f"{grid.level.sizes[0]} images")


def test_a_cell_is_dragged_to_a_slot(home, link, screen):
    seed_views(home, images=40)
    grid = Grid(home, screen, link)

    def row():
        return next(row for row in workbench(home, "world", Wish()).rows if row.key == grid.row)

    shown = {one.image.id for one in row().representatives}
    cells = [cell for cell in grid.cells if grid.image_at(*cell) not in shown][:2]
    for slot, cell in enumerate(cells):
        if slot:  # The open image is carried at once, and any other on leaving the grid.
            grid.mouse.click(*grid.point(*cell))
        box = screen.page.locator("[data-image-slot]").nth(slot).bounding_box()
        grid.drag(grid.point(*cell), (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        expect(screen.page.get_by_role("button", name=re.compile("^Unpin .+"))).to_have_count(
            slot + 1
        )
    pinned = [one.image.id for one in row().representatives if one.pinned]
    assert pinned == [grid.image_at(*cell) for cell in cells]
    expect(grid.selection).not_to_contain_text("selected")


@pytest.mark.parametrize(
    "options", [{"images": 1, "captions": False}, {"images": 30, "identical": True}]
)
def test_one_image_and_identical_images(home, link, screen, options):
    name = "<b>dog</b>" + " of a very long breed" * 8
    seed_views(home, names=[name], **options)
    grid = Grid(home, screen, link)
    assert len(grid.cells) == options["images"]
    # The pictures are 4:3, so they fill a cell's width and leave its top empty.
    grid.expect_colours(0.85, 0.5, pictures)
    assert [alpha for *_, alpha in grid.colours(0.5, 0.03)] == [0] * options["images"]
    grid.mouse.click(*grid.point(0, 0))
    grid.expect_open(grid.image_at(0, 0))
    expect(screen.button("Zoom in").first).to_be_enabled(enabled=options["images"] > 1)

    screen.requests_may_fail = True
    grid.visit(zoom="70.70.1.1")
    screen.button("Show the whole row").click()
    grid.rest()


def test_both_themes_repaint_the_cells_and_pass_axe(home, link, screen):
    if not AXE.is_file():
        pytest.skip("axe-core is not installed. Run `npm ci` in frontend/.")
    seed_views(home, images=300, labels=1)
    grid = Grid(home, screen, link)
    screen.page.evaluate(AXE.read_text(encoding="utf-8"))
    expect(grid.callouts.first).to_be_visible()
    for theme, light in (("dark", False), ("light", True)):
        screen.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        grid.expect_colours(
            0.2, 0.8, lambda c, light=light: (max(g for _, g, _, _ in c) > 150) == light
        )
        found = screen.page.evaluate("axe.run('[aria-label=Grid]')")["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
