"""Choosing a scene's figures, finding room for them, and painting the whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageOps

from capsight.core.boxes import Box, area, as_boxes, intersection
from capsight.demo.canvas import HEIGHT, SHADE, WHITE, WIDTH, Canvas
from capsight.demo.cast import Figure, Footing, Theme
from capsight.demo.outdoors import paint_farm, paint_park, paint_seaside
from capsight.demo.sprites import posed
from capsight.demo.town import paint_kitchen, paint_street

MOST_OVERLAP = 0.15
"""The largest share of a figure's box that another's may cover."""
_MARGIN = 10
_GAP = 6

_BACKDROPS: dict[str, Callable[[Canvas, Random], None]] = {
    "farm": paint_farm,
    "street": paint_street,
    "kitchen": paint_kitchen,
    "seaside": paint_seaside,
    "park": paint_park,
}


@dataclass(frozen=True)
class Actor:
    """A figure in its place."""

    figure: Figure
    sprite: Image.Image
    left: int
    foot: int

    @property
    def box(self) -> Box:
        return self.left, self.foot - self.sprite.height, self.left + self.sprite.width, self.foot


def arrange(theme: Theme, random: Random, extras: Sequence[Figure] = ()) -> list[Actor]:
    """`extras`, two to five labelled figures and perhaps a distractor, from back to front."""
    actors: list[Actor] = []
    for figure in extras:
        _add(actors, figure, theme, random)
    wanted = len(actors) + random.choice((2, 3, 3, 4, 4, 4, 5))
    for figure in random.choices(list(theme.cast), list(theme.cast.values()), k=24):
        twins = sum(actor.figure.label == figure.label for actor in actors)
        if len(actors) < wanted and (twins == 0 or (twins == 1 and random.random() < 0.5)):
            _add(actors, figure, theme, random)
    if random.random() < 0.3:
        _add(actors, theme.distractor, theme, random)
    return sorted(actors, key=lambda actor: actor.foot)


def _add(actors: list[Actor], figure: Figure, theme: Theme, random: Random) -> None:
    """Put `figure` at a random depth, unless there is no room for it there."""
    ranges = theme.depths[figure.footing]
    depth = random.choice(ranges)
    foot = random.randint(*depth)
    height = round(figure.height * (0.55 + 0.48 * foot / HEIGHT) * random.uniform(0.95, 1.12))
    # Sprites face left, and traffic keeps to the right.
    mirrored = depth == ranges[-1] if figure.footing is Footing.ROAD else random.random() < 0.5
    sprite = posed(figure.sprite, height, mirrored, random.uniform(-figure.tilt, figure.tilt))
    foot = max(foot, sprite.height + _MARGIN)
    options = [
        Actor(figure, sprite, random.randint(_MARGIN, WIDTH - _MARGIN - sprite.width), foot)
        for _ in range(12)
    ]
    boxes, taken = (as_boxes([actor.box for actor in group]) for group in (options, actors))
    smaller = np.minimum(area(boxes)[:, None], area(taken))
    taken[:, ::2] += (-_GAP, _GAP)
    overlap = intersection(boxes, taken) / smaller
    # Two figures at one depth would seem to pass through each other.
    allowed = [MOST_OVERLAP if abs(actor.foot - foot) > 30 else 0 for actor in actors]
    free = np.flatnonzero((overlap <= allowed).all(axis=1))
    if len(free):
        actors.append(options[free[0]])


def paint(theme: Theme, actors: Sequence[Actor], random: Random) -> Image.Image:
    canvas = Canvas()
    _BACKDROPS[theme.name](canvas, random)
    for actor in actors:
        _ground(canvas, actor)
    for actor in actors:
        canvas.image.paste(actor.sprite, (actor.left, int(actor.box[1])), actor.sprite)
    return canvas.image


def _ground(canvas: Canvas, actor: Actor) -> None:
    """Tie a figure to what it rests on, with a shadow or a reflection."""
    width = actor.sprite.width
    middle = actor.left + width / 2
    if actor.figure.footing is Footing.WATER:
        reflection = ImageOps.flip(actor.sprite).resize((width, 26))
        fade = ImageOps.flip(Image.linear_gradient("L")).resize(reflection.size)
        mask = ImageChops.multiply(reflection.getchannel("A"), fade).point(lambda value: value // 2)
        canvas.glow(middle, actor.foot - 3, width * 1.5, 22, WHITE, 0.6)
        canvas.image.paste(reflection, (actor.left, actor.foot - 3), mask)
    elif actor.figure.footing is not Footing.AIR:
        canvas.glow(middle, actor.foot - 5, width * 1.35, width * 0.3, SHADE, 0.3)
        canvas.glow(middle, actor.foot - 3, width * 0.95, width * 0.12, SHADE, 0.3)
