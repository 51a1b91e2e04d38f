"""The Grid as a person works it. Cells are found by geometry and read from the canvas's pixels."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from capsight.services.grid.reading import Subject, grid_level
from capsight.services.workbench.reading import Wish, workbench

MARGIN = 12
READ_PIXELS = """(canvas, points) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data, width } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return points.map(([x, y]) => [...data.subarray(4 * (y * width + x)).slice(0, 4)]);
}"""


class Grid:
    def __init__(self, home, screen, link, **place):
        self.home, self.screen, self.page, self.mouse = home, screen, screen.page, screen.page.mouse
        self.row = max(workbench(home, "world", Wish()).rows, key=lambda row: row.size).key
        self.view = self.page.get_by_role("region", name="Grid", exact=True)
        self.stage = self.view.get_by_role("application")
        self.crumb = self.view.locator("[aria-current=location]")
        self.selection = self.view.get_by_role("status", name="Selection")
        self.callouts = self.view.get_by_role("list", name="Worst mismatches").get_by_role("button")
        self.tooltip = self.page.get_by_role("tooltip")
        self.page.goto(link)
        self.visit(**place)
        self.rest()

    def visit(self, **place):
        query = "".join(f"&{name}={value}" for name, value in place.items())
        root = self.page.url.split("?")[0]
        self.page.goto(f"{root}?project=world&screen=overview&row={self.row}{query}")

    def place(self, name):
        return parse_qs(urlsplit(self.page.url).query).get(name, [None])[0]

    def rest(self):
        """Wait for the address's level, and note what the server says of it."""
        label, zoom = self.place("label"), (self.place("zoom") or "").split("-")[0]
        self.level = grid_level(self.home, "world", Subject(self.row, label and int(label)), zoom)
        expect(self.crumb).to_have_text(re.compile(f"^{len(self.level.images)} image"))
        expect(self.stage).to_have_attribute("aria-busy", "false")
        self.cells = {}
        for index, cell in enumerate(self.level.cells):
            self.cells.setdefault(divmod(cell, self.level.columns)[::-1], []).append(index)

    def point(self, column, row, across=0.5, down=0.5):
        box, level = self.stage.bounding_box(), self.level
        width, height = (round(box[side]) - 2 * MARGIN for side in ("width", "height"))
        side = int(min(width / level.columns, height / level.rows, 480))
        return (
            box["x"] + box["width"] / 2 + (column + across - level.columns / 2) * side,
            box["y"] + box["height"] / 2 + (row + down - level.rows / 2) * side,
        )

    def colours(self, across, down):
        """Of one place in every cell."""
        box = self.stage.bounding_box()
        (x, y), (further, _) = self.point(0, 0, across, down), self.point(1, 0, across, down)
        side = further - x
        points = [
            [int(x - box["x"] + c * side), int(y - box["y"] + r * side)] for c, r in self.cells
        ]
        return self.stage.locator("canvas").first.evaluate(READ_PIXELS, points)

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=6)
        self.mouse.up()

    def image_at(self, *cell):
        return self.level.images[self.cells[cell][0]]

    def expect_open(self, image):
        expect(self.page).to_have_url(re.compile(rf"image={image}\b"))
        expect(self.screen.editor.locator("img").last).to_have_attribute(
            "src", re.compile(f"/images/{image}/")
        )

    def expect_colours(self, across, down, right):
        """Wait until the canvas's colours at one place in every cell are right."""
        for _ in range(100):
            if right(colours := self.colours(across, down)):
                return
            self.page.wait_for_timeout(200)
        raise AssertionError(colours)
