"""The Overview as a person works it."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

ON_PATH = """path => {
    const {x, y} = path.getPointAtLength(path.getTotalLength() * 0.9);
    const frame = path.ownerSVGElement.getBoundingClientRect();
    return [frame.x + x, frame.y + y];
}"""


class Bench:
    def __init__(self, screen, link):
        self.page = page = screen.page
        self.origin = link.split("/sign-in")[0]
        self.lines = page.get_by_role("treeitem")
        self.links = page.locator("[data-link]")
        self.rows = page.locator("[data-row]")
        self.panel = page.get_by_role("complementary", name="Information")
        self.tooltip = page.get_by_role("tooltip")
        self.last_edit = page.get_by_role("status", name="Last edit")
        page.emulate_media(reduced_motion="reduce")
        page.goto(link)
        expect(self.rows.first).to_be_visible()

    @property
    def place(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def line(self, name):
        return self.lines.filter(has=self.page.get_by_text(name, exact=True))

    def key(self, key):
        return self.page.locator(f"[data-line='{key}']")

    def served(self, project="world", **query):
        """What the API says, to hold the drawing against."""
        address = f"{self.origin}/api/projects/{project}/workbench"
        return self.page.request.get(address, params={"lines": 21, **query}).json()

    def saving(self):
        return self.page.expect_response("**/workbench/edits")

    def point_on(self, link):
        return link.locator(".reach").evaluate(ON_PATH)

    def drag(self, source, target):
        source.hover()
        self.page.mouse.down()
        box = target.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self.page.mouse.up()


def values(marks, attribute):
    return marks.evaluate_all("(all, name) => all.map(one => one.getAttribute(name))", attribute)
