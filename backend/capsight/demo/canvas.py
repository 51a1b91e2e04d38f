"""Smooth-edged painting on one picture. Positions are pixels from the top left corner."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from capsight.demo.sprites import Colour

WIDTH, HEIGHT = 640, 480
WHITE: Colour = (255, 255, 255)
SHADE: Colour = (30, 25, 60)

Curve = NDArray[np.float64]
"""A row for each column of the picture."""
Point = tuple[float, float]

_OVERSAMPLING = 3


def rgb(code: str) -> Colour:
    red, green, blue = ImageColor.getrgb(code)[:3]
    return red, green, blue


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first`, moved by `share` of the way to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def _gradient(width: int, height: int, top: Colour, bottom: Colour) -> Image.Image:
    column = np.linspace(top, bottom, height).round().astype(np.uint8)[:, None]
    return Image.fromarray(column).resize((width, height), Image.Resampling.NEAREST)


@cache
def _blob(opacity: float) -> Image.Image:
    axis = np.linspace(-1, 1, 96)
    falloff = np.clip(1 - axis[:, None] ** 2 - axis**2, 0, 1) ** 2
    return Image.fromarray((255 * opacity * falloff).round().astype(np.uint8))


class Canvas:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT))
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def panel(self, x: int, y: int, width: int, height: int, top: Colour, bottom: Colour) -> None:
        """A rectangle that fades from `top` to `bottom`."""
        self.image.paste(_gradient(width, height, top, bottom), (x, y))

    def band(self, edge: Curve, until: int, top: Colour, bottom: Colour) -> None:
        """Fill from a curved upper `edge` down to the row `until`."""
        start = int(edge.min())
        cover = np.ones((until - start, WIDTH), np.float32)
        rows = np.arange(start, min(int(edge.max()) + 1, until))
        cover[: len(rows)] = np.clip(rows[:, None] + 1 - edge, 0, 1)
        mask = Image.fromarray((cover * 255).astype(np.uint8))
        self.image.paste(_gradient(*mask.size, top, bottom), (0, start), mask)

    def bar(
        self, x: int, y: int, width: int, height: int, colour: Colour, opacity: float = 1
    ) -> None:
        corners = (x, y, x + width - 1, y + height - 1)
        self._draw.rectangle(corners, fill=(*colour, round(255 * opacity)))

    def shape(self, points: Sequence[Point], colour: Colour, opacity: float = 1) -> None:
        corners = np.array(points)
        low = np.floor(corners.min(axis=0)).astype(int)
        width, height = (np.ceil(corners.max(axis=0)).astype(int) - low + 1) * _OVERSAMPLING
        mask = Image.new("L", (int(width), int(height)))
        outline = ((corners - low) * _OVERSAMPLING).ravel().tolist()
        ImageDraw.Draw(mask).polygon(outline, fill=round(255 * opacity))
        self.image.paste(colour, (int(low[0]), int(low[1])), mask.reduce(_OVERSAMPLING))

    def glow(
        self, x: float, y: float, width: float, height: float, colour: Colour, opacity: float
    ) -> None:
        """A soft ellipse around (x, y): a light, a ripple or a shadow."""
        mask = _blob(opacity).resize((round(width), round(height)), Image.Resampling.BILINEAR)
        self.image.paste(colour, (round(x - width / 2), round(y - height / 2)), mask)

    def stand(self, sprite: Image.Image, x: float, foot: float) -> None:
        """Paste `sprite` with the middle of its lower edge at (x, foot)."""
        self.image.paste(sprite, (round(x - sprite.width / 2), round(foot - sprite.height)), sprite)
