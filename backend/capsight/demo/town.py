"""Backdrops in town: the street and the kitchen."""

from functools import cache
from random import Random

import numpy as np
from PIL import Image

from capsight.demo.canvas import HEIGHT, SHADE, WHITE, WIDTH, Canvas, mix, rgb
from capsight.demo.outdoors import Light, paint_sky
from capsight.demo.sprites import Colour, distant

_PAVEMENT = 272
_KERB = 312
_FACADES = ("#f3b7a4", "#f7dca0", "#a9d8cf", "#b9c4ee", "#f5e9d8", "#e9b5cb", "#bcdcae")

_TABLE = 252
_WALLS = ("#cfe8df", "#d6e4f7", "#fbe9cf", "#f7dedb", "#e3ddf3")
_WOODS = ("#e2b27c", "#c98f5c", "#ecc99b")
_CLOTHS = ("#5b9bd8", "#58b09a", "#f0b84e", "#9a8fd8")


def paint_street(canvas: Canvas, random: Random) -> None:
    light = paint_sky(canvas, random, _PAVEMENT)
    tower = mix(light.zenith, light.air, 0.55)
    for x in range(-20, WIDTH, 52):
        top = random.randint(70, 170)
        canvas.panel(x, top, random.randint(40, 58), _PAVEMENT - top, tower, light.air)
    stone = mix(rgb("#d9d6de"), light.air, 0.3)
    canvas.panel(0, _PAVEMENT, WIDTH, _KERB - _PAVEMENT, mix(stone, SHADE, 0.12), stone)
    x = -random.randint(0, 60)
    for facade in random.sample(_FACADES, len(_FACADES)):
        x += _paint_house(canvas, random, light, x, mix(rgb(facade), light.air, 0.15))
        if random.random() < 0.35:
            canvas.stand(distant("tree", 92, light.air, 0.2), x + 33, _PAVEMENT + 4)
            x += 66
    for x in range(-40, WIDTH + 40, 58):
        lean = (x - WIDTH / 2) * 0.12
        seam = [(x, _PAVEMENT), (x + 1, _PAVEMENT), (x + lean + 1, _KERB), (x + lean, _KERB)]
        canvas.shape(seam, SHADE, 0.08)
    asphalt = rgb(random.choice(("#7c849c", "#868aa0", "#74839a")))
    canvas.panel(0, _KERB, WIDTH, HEIGHT - _KERB, mix(asphalt, light.air, 0.25), asphalt)
    canvas.bar(0, _KERB - 2, WIDTH, 3, WHITE, 0.6)
    canvas.bar(0, _KERB + 1, WIDTH, 7, mix(stone, SHADE, 0.2))
    canvas.bar(0, _KERB + 8, WIDTH, 3, SHADE, 0.12)
    paint = rgb(random.choice(("#ffffff", "#ffe08a")))
    for x in range(-random.randint(0, 110), WIDTH, 120):
        lean = (x + 32 - WIDTH / 2) * 0.025
        canvas.shape([(x, 392), (x + 64, 392), (x + 64 + lean, 399), (x + lean, 399)], paint, 0.85)


def _paint_house(canvas: Canvas, random: Random, light: Light, x: int, wall: Colour) -> int:
    """A house whose left wall is at `x`. Returns its width."""
    bays, floors = random.randint(3, 4), random.randint(2, 4)
    width, top = 28 * bays + 14, _PAVEMENT - 38 * floors - 20
    trim, glass = mix(wall, WHITE, 0.65), mix(mix(light.zenith, SHADE, 0.15), wall, 0.3)
    dark = mix(wall, rgb("#6b4a6e"), 0.45)
    canvas.panel(x, top, width, _PAVEMENT - top, wall, mix(wall, dark, 0.25))
    canvas.bar(x + width - 5, top, 5, _PAVEMENT - top, SHADE, 0.07)
    if random.random() < 0.6:
        inset = random.choice((14, width / 2))
        right = x + width
        canvas.shape(
            [(x, top), (x + inset, top - 28), (right - inset, top - 28), (right, top)], dark
        )
    canvas.bar(x - 1, top - 1, width + 2, 5, trim)
    canvas.bar(x, top + 4, width, 3, SHADE, 0.08)
    door = random.randrange(bays)
    for floor in range(floors):
        for bay in range(bays):
            left, y = x + 12 + 28 * bay, top + 17 + 38 * floor
            if (floor, bay) == (floors - 1, door):
                canvas.bar(left - 2, y + 1, 22, 40, trim)
                canvas.bar(left, y + 3, 18, 38, dark)
            else:
                canvas.bar(left - 1, y - 2, 20, 27, trim)
                canvas.bar(left + 1, y, 16, 22, glass)
                canvas.bar(left + 1, y, 16, 9, WHITE, 0.25)
                canvas.bar(left + 8, y, 2, 22, trim)
    return width


def paint_kitchen(canvas: Canvas, random: Random) -> None:
    wall = rgb(random.choice(_WALLS))
    canvas.panel(0, 0, WIDTH, _TABLE, mix(wall, WHITE, 0.25), mix(wall, SHADE, 0.07))
    _paint_tiles(canvas, wall)
    window, shelf = random.choice(((50, 370), (380, 50)))
    window += random.randint(-20, 20)
    _paint_window(canvas, random, window)
    _paint_shelf(canvas, random, shelf + random.randint(-15, 15), wall)
    canvas.glow(WIDTH / 2, _TABLE, 2 * WIDTH, 44, SHADE, 0.16)
    if random.random() < 0.55:
        wood = rgb(random.choice(_WOODS))
        canvas.panel(0, _TABLE, WIDTH, HEIGHT - _TABLE, mix(wood, WHITE, 0.22), wood)
        canvas.image.paste(rgb("#7a4526"), (0, _TABLE), _planks())
    else:
        canvas.panel(0, _TABLE, WIDTH, HEIGHT - _TABLE, rgb("#f1eef0"), WHITE)
        canvas.image.paste(rgb(random.choice(_CLOTHS)), (0, _TABLE), _gingham())
    canvas.bar(0, _TABLE, WIDTH, 2, WHITE, 0.45)
    canvas.glow(window + 105, _TABLE + 70, 460, 170, rgb("#fffbe8"), 0.3)


def _paint_tiles(canvas: Canvas, wall: Colour) -> None:
    top = _TABLE - 66
    canvas.bar(0, top, WIDTH, 66, WHITE, 0.6)
    for row, y in enumerate(range(top, _TABLE, 22)):
        canvas.bar(0, y, WIDTH, 2, mix(wall, SHADE, 0.08))
        for x in range(row % 2 * 24, WIDTH, 48):
            canvas.bar(x, y, 2, 22, mix(wall, SHADE, 0.08))


def _paint_window(canvas: Canvas, random: Random, x: int) -> None:
    canvas.bar(x - 7, 21, 226, 148, SHADE, 0.06)
    canvas.bar(x - 8, 16, 226, 148, WHITE)
    air = rgb("#eaf7ff")
    canvas.panel(x, 24, 210, 132, rgb(random.choice(("#7cc0f5", "#9db4f2"))), air)
    canvas.stand(distant("cloud", 28, WHITE, 0.35), x + random.randint(35, 175), 68)
    for step in (45, 160):
        tree = distant("tree", random.choice((60, 74)), air, 0.35)
        canvas.stand(tree, x + step + random.randint(-12, 12), 164)
    canvas.bar(x + 102, 24, 6, 132, WHITE)
    canvas.bar(x, 82, 210, 5, WHITE)
    canvas.bar(x - 16, 156, 242, 10, WHITE)
    canvas.bar(x - 14, 166, 238, 4, SHADE, 0.1)


def _paint_shelf(canvas: Canvas, random: Random, x: int, wall: Colour) -> None:
    y = random.randint(105, 135)
    things = random.sample((("plant", 76), ("jar", 52), ("vase", 66)), 3)
    for slot, (name, height) in enumerate(things):
        canvas.stand(distant(name, height, wall, 0.2), x + 42 + 68 * slot, y + 3)
    canvas.bar(x + 4, y + 9, 212, 5, SHADE, 0.08)
    canvas.panel(x, y, 220, 9, rgb("#e6bd8c"), rgb("#c99560"))


def _table_top() -> tuple[np.ndarray, np.ndarray]:
    """Where each pixel of the table lies on it, across and away, seen in perspective."""
    nearness = np.linspace(1, 2.1, HEIGHT - _TABLE)[:, None]
    return (np.arange(WIDTH) - WIDTH / 2) / nearness, 480 / nearness


@cache
def _planks() -> Image.Image:
    across, away = _table_top()
    plank, within = np.divmod(across + 40, 80)
    seam = np.clip(1.3 - np.minimum(within, 80 - within), 0, 1)
    grain = np.sin(across * 0.7 + 2.5 * np.sin(away / 45 + plank * 2) + 2 * np.sin(across / 6))
    return Image.fromarray((16 + 10 * np.sin(plank * 2.4) + 5 * grain + 60 * seam).astype(np.uint8))


@cache
def _gingham() -> Image.Image:
    across, away = (np.clip(0.5 + 5 * np.sin(way * np.pi / 26), 0, 1) for way in _table_top())
    return Image.fromarray((52 * (across + away)).astype(np.uint8))
