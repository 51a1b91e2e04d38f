"""Backdrops in open country: the farm, the seaside and the park."""

from dataclasses import dataclass
from random import Random

import numpy as np

from capsight.demo.canvas import HEIGHT, SHADE, WHITE, WIDTH, Canvas, Curve, mix, rgb
from capsight.demo.sprites import Colour, distant


@dataclass(frozen=True)
class Light:
    """A time of day."""

    zenith: Colour
    air: Colour
    """The sky at the horizon, which far things fade into."""
    grass: Colour
    water: Colour


_SUN: Colour = (255, 252, 232)
_LIGHTS = (
    ("#4fa8f0", "#dff3ff", "#6cc24a", "#1f9fd8"),
    ("#62c3e8", "#f2fbea", "#7fcb55", "#17b0c8"),
    ("#7fb2ee", "#ffedc9", "#93c24a", "#2f9fcf"),
    ("#8f93e6", "#ffd9bd", "#69b062", "#4a8fd6"),
    ("#9fb6f5", "#ffe3ea", "#62bf7c", "#3aa9d6"),
)


def paint_sky(canvas: Canvas, random: Random, horizon: int) -> Light:
    """Pick a time of day, and paint its sky down to the row `horizon`."""
    light = Light(*map(rgb, random.choice(_LIGHTS)))
    canvas.panel(0, 0, WIDTH, horizon, light.zenith, light.air)
    x, y = random.uniform(60, WIDTH - 60), random.uniform(40, horizon - 110)
    canvas.glow(x, y, 340, 300, rgb("#fff6d8"), 0.55)
    turn = np.linspace(0, 2 * np.pi, 40)
    canvas.shape(list(zip(x + 23 * np.cos(turn), y + 23 * np.sin(turn), strict=True)), _SUN)
    for x in _spread(random, random.randint(2, 4)):
        cloud = distant("cloud", random.choice((28, 40, 54)), WHITE, 0.35)
        canvas.stand(cloud, x, random.uniform(55, horizon - 85))
    return light


def paint_farm(canvas: Canvas, random: Random) -> None:
    light = paint_sky(canvas, random, 225)
    ridge = _paint_hills(canvas, random, light, 222)
    house = random.randrange(6)
    for slot, x in enumerate(_spread(random, 6)):
        if slot == house:
            _plant(canvas, light, "house", 76, x, ridge[int(x)] + 20)
        elif random.random() < 0.7:
            _plant_tree(canvas, random, light, x, ridge[int(x)] + 14, (46, 60, 74))
    field = _wave(random, 268, 7)
    _paint_lawn(canvas, random, light, field)
    _paint_fence(
        canvas, field + 12, mix(rgb(random.choice(("#ffffff", "#c99560"))), light.air, 0.2)
    )
    side = random.choice((30, WIDTH - 110))
    for step in range(random.choice((0, 2, 3))):
        x = side + 32 * step
        _plant(canvas, light, "sunflower", random.choice((44, 54)), x, field[x] + 26)


def paint_seaside(canvas: Canvas, random: Random) -> None:
    horizon = random.randint(178, 200)
    light = paint_sky(canvas, random, horizon)
    for haze in (0.6, 0.35):
        middle, reach = random.uniform(0, WIDTH), random.uniform(70, 130)
        swell = np.exp(-(((np.arange(WIDTH) - middle) / reach) ** 2)) * random.uniform(22, 46)
        land = mix(mix(light.grass, light.zenith, 0.5), light.air, haze)
        canvas.band(horizon + 3 - swell + _wave(random, 0, 2), horizon + 6, land, land)
    shallows = mix(light.water, rgb("#a5f5e4"), 0.75)
    canvas.panel(0, horizon, WIDTH, 365 - horizon, light.water, shallows)
    _paint_ripples(canvas, random, horizon + 6, 315)
    shore = _wave(random, 338, 12)
    sand = rgb(random.choice(("#f7dfa8", "#f5d59b", "#fae8c4")))
    froth = np.sin(np.arange(WIDTH) / 17 + random.uniform(0, 6))
    canvas.band(shore - 17 + 2 * froth, 365, mix(shallows, WHITE, 0.3), mix(shallows, WHITE, 0.6))
    canvas.band(shore - 6 - 2 * froth, 365, WHITE, WHITE)
    wet = mix(sand, rgb("#c99a62"), 0.3)
    canvas.band(shore, 385, wet, wet)
    canvas.band(shore + _wave(random, 13, 5), HEIGHT, mix(sand, WHITE, 0.2), mix(sand, wet, 0.7))
    for _ in range(24):
        canvas.glow(random.uniform(0, WIDTH), random.uniform(375, HEIGHT), 9, 5, wet, 0.9)
    if random.random() < 0.6:
        _paint_islet(canvas, light, random.uniform(60, WIDTH - 60), horizon + 14, sand)


def paint_park(canvas: Canvas, random: Random) -> None:
    light = paint_sky(canvas, random, 215)
    bank = _paint_hills(canvas, random, light, 208)
    for sizes, drop in (((60, 74), 10), ((88, 108), 22)):
        for x in _spread(random, random.randint(4, 7)):
            _plant_tree(canvas, random, light, x, min(bank[int(x)] + drop, 236), sizes)
    lake = _wave(random, 246, 5)
    rim = mix(rgb("#e9dcae"), light.air, 0.3)
    canvas.band(lake - 3, 260, rim, rim)
    canvas.band(lake, 355, mix(light.water, light.air, 0.6), mix(light.water, light.air, 0.1))
    _paint_ripples(canvas, random, 256, 325)
    lawn = _wave(random, 341, 10)
    canvas.band(lawn - 5, 360, rim, rim)
    _paint_lawn(canvas, random, light, lawn)
    for x in _spread(random, random.choice((0, 2, 3))):
        for step in (-9, 9):
            _plant(canvas, light, "tulip", 28, x + step, lawn[int(x)] + 16 + step / 4)


def _spread(random: Random, count: int) -> list[float]:
    """One column in each of `count` equal parts of the width."""
    return [(part + random.uniform(0.1, 0.9)) * WIDTH / count for part in range(count)]


def _wave(random: Random, row: float, swing: float) -> Curve:
    """A gentle curve that keeps within `swing` of `row`."""
    across = np.linspace(0, 2 * np.pi, WIDTH)
    slow = np.sin(across * random.uniform(0.6, 1.2) + random.uniform(0, 7))
    quick = np.sin(across * random.uniform(1.7, 2.6) + random.uniform(0, 7))
    return row + swing * (0.7 * slow + 0.3 * quick)


def _paint_hills(canvas: Canvas, random: Random, light: Light, row: int) -> Curve:
    """Three ranges that fade with distance. Returns the edge of the nearest, around `row`."""
    blue = mix(light.zenith, light.air, 0.45)
    canvas.band(_wave(random, row - 56, 30), row + 20, blue, light.air)
    green = mix(mix(light.grass, light.zenith, 0.35), light.air, 0.35)
    canvas.band(_wave(random, row - 24, 20), row + 20, green, mix(green, light.air, 0.5))
    near = _wave(random, row, 15)
    canvas.band(near, row + 60, mix(light.grass, light.air, 0.35), mix(light.grass, SHADE, 0.08))
    return near


def _paint_lawn(canvas: Canvas, random: Random, light: Light, edge: Curve) -> None:
    sunlit, deep = mix(light.grass, rgb("#f4f7a0"), 0.45), mix(light.grass, rgb("#1c7a4a"), 0.3)
    canvas.band(edge, HEIGHT, sunlit, light.grass)
    canvas.band(_wave(random, 415, 22), HEIGHT, mix(light.grass, sunlit, 0.5), deep)
    for x in _spread(random, 14):
        y = random.uniform(edge.max() + 25, HEIGHT)
        unit = y / 190
        blades = ((-2, 0), (-3.5, -4), (-1, -1.5), (0, -6), (1, -1.5), (3.5, -4.5), (2, 0))
        canvas.shape([(x + dx * unit, y + dy * unit) for dx, dy in blades], deep, 0.7)
        petals = random.choice((WHITE, rgb("#ffe873")))
        canvas.glow(WIDTH - x, y, 3.5 * unit, 3 * unit, petals, 1)


def _paint_fence(canvas: Canvas, ground: Curve, wood: Colour) -> None:
    posts = range(0, WIDTH, 16)
    for lift in (11, 23):
        rail = [(float(x), ground[x] - lift) for x in (*posts, WIDTH - 1)]
        canvas.shape([*rail, *((x, y + 4) for x, y in reversed(rail))], mix(wood, SHADE, 0.1))
    for x in posts[1::3]:
        y = ground[x]
        canvas.glow(x, y, 22, 7, SHADE, 0.25)
        canvas.shape([(x - 3, y), (x - 3, y - 28), (x, y - 32), (x + 3, y - 28), (x + 3, y)], wood)


def _paint_islet(canvas: Canvas, light: Light, x: float, foot: int, sand: Colour) -> None:
    canvas.glow(x, foot, 190, 14, WHITE, 0.55)
    arc = np.linspace(-1, 1, 24)
    canvas.shape(list(zip(x + 64 * arc, foot - 17 * (1 - arc**2), strict=True)), sand)
    _plant(canvas, light, "palm", 44, x + 19, foot - 8)
    _plant(canvas, light, "palm", 60, x - 13, foot - 7)


def _paint_ripples(canvas: Canvas, random: Random, top: int, bottom: int) -> None:
    for x in _spread(random, 18):
        depth = random.random()
        canvas.glow(x, top + depth * (bottom - top), 36 + 70 * depth, 3 + 2 * depth, WHITE, 0.55)


def _plant_tree(
    canvas: Canvas, random: Random, light: Light, x: float, foot: float, heights: tuple[int, ...]
) -> None:
    _plant(canvas, light, random.choice(("tree", "tree", "fir")), random.choice(heights), x, foot)


def _plant(canvas: Canvas, light: Light, name: str, height: int, x: float, foot: float) -> None:
    canvas.glow(x, foot - 3, height * 0.8, height * 0.16, SHADE, 0.25)
    canvas.stand(distant(name, height, light.air, 0.2), x, foot)
