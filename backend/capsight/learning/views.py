"""Views: the fixed augmentations of an image whose features are cached."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageEnhance

from capsight.core.boxes import Flags, Floats, area

PLAIN = 0
MIRROR = 1

_GREY = (124, 116, 104)
_LEAST_VISIBLE = 0.4


@dataclass(frozen=True)
class View:
    """A window on the image, in fractions of its sides. It may reach past the image's edges."""

    x: float = 0.0
    y: float = 0.0
    width: float = 1.0
    height: float = 1.0
    mirrored: bool = False
    brightness: float = 1.0
    contrast: float = 1.0
    saturation: float = 1.0

    @staticmethod
    def numbered(digest: str, number: int) -> "View":
        """The plain image, its mirror, then two zooms in and two zooms out by turns.

        A view depends on the image's content alone, so that its features serve every seed.
        """
        if number in (PLAIN, MIRROR):
            return View(mirrored=number == MIRROR)
        random = np.random.default_rng([int(digest[:12], 16), number])
        zoom = random.uniform(0.55, 0.9) if number % 4 >= 2 else random.uniform(1.1, 1.7)
        stretch = np.exp(random.uniform(-0.2, 0.2))
        width, height = zoom * stretch, zoom / stretch
        x, y = random.uniform() * (1 - width), random.uniform() * (1 - height)
        return View(x, y, width, height, number % 2 == 1, *random.uniform(0.7, 1.3, 3))

    def render(self, image: Image.Image, pixels: int) -> Image.Image:
        """The window, squashed to a square."""
        size = (max(1, round(pixels / self.width)), max(1, round(pixels / self.height)))
        image = image.resize(size, Image.Resampling.BICUBIC)
        image = ImageEnhance.Brightness(image).enhance(self.brightness)
        image = ImageEnhance.Contrast(image).enhance(self.contrast)
        image = ImageEnhance.Color(image).enhance(self.saturation)
        square = Image.new("RGB", (pixels, pixels), _GREY)
        square.paste(image, (round(-self.x * size[0]), round(-self.y * size[1])))
        return square.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if self.mirrored else square

    def place(self, boxes: Floats) -> tuple[Floats, Flags]:
        """The boxes as the view shows them, and whether enough of each is left to be taught."""
        origin = np.array([self.x, self.y] * 2, dtype=np.float32)
        moved = (boxes - origin) / np.array([self.width, self.height] * 2, dtype=np.float32)
        if self.mirrored:
            moved[:, [0, 2]] = 1 - moved[:, [2, 0]]
        clipped = moved.clip(0, 1)
        return clipped, area(clipped) > _LEAST_VISIBLE * area(moved)
