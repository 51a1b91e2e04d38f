"""Review's questions, wall and reach as a person works them, on a made-up project."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

from capsight.db.tables import Image
from capsight.learning.descriptors import feature_file
from capsight.services.rounds.vectors import load_vectors
from tests.seeding_views import CHANNELS

GRID = 16


def plant_features(home, world):
    """Make a person's box look like the detection in its place, so that decisions spread."""
    vectors = load_vectors(home, world.round)
    with home.db.read() as session:
        for image in (session.get(Image, one) for one in world.images):
            tokens = np.zeros((GRID, GRID, CHANNELS), np.float32)
            for row in np.flatnonzero(vectors.found_image_ids == image.id):
                cells = np.divide(vectors.box(row), [image.width, image.height] * 2) * GRID
                x0, y0, x1, y1 = cells.round().astype(int)
                tokens[y0:y1, x0:x1] = vectors.looks[row]
            path = feature_file(home.cache, vectors.features_key, image.digest, 0)
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, tokens)


class Asking:
    def __init__(self, screen, link, world):
        self.screen, self.link, self.world = screen, link, world
        self.page = page = screen.page
        self.question = page.get_by_role("region", name="Question")
        self.crops = page.get_by_role("list", name="Crops").get_by_role("listitem")
        self.reach = page.get_by_role("status", name="Reach")
        self.dialog = page.get_by_role("dialog", name="What decisions reach")

    def open(self, query=""):
        self.screen.open_review(self.link, query)

    @property
    def place(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def served(self, route, **query):
        """What the API says, to hold the page against."""
        origin = self.link.split("/sign-in")[0]
        return self.page.request.get(f"{origin}/api/projects/world/{route}", params=query).json()

    def expect_asked(self, question):
        names = {id_: name for name, id_ in self.world.labels.items()}
        self.screen.expect_image(question["image"]["name"])
        expect(self.question).to_contain_text(f"show {names[question['detection']['label_id']]}")

    def click(self, x, y, width):
        picture = self.screen.editor.locator("img").bounding_box()
        scale = picture["width"] / width
        self.page.mouse.click(picture["x"] + x * scale, picture["y"] + y * scale)
