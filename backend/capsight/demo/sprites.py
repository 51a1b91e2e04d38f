"""The pictures in `art/`, scaled, mirrored and turned."""

from functools import cache
from importlib.resources import files

from PIL import Image, ImageFilter, ImageOps

Colour = tuple[int, int, int]

_VISIBLE = [0] * 32 + [255] * 224


@cache
def _original(name: str) -> Image.Image:
    with (files("capsight.demo") / "art" / f"{name}.webp").open("rb") as file:
        return Image.open(file).convert("RGBA")


def _scaled(name: str, height: int) -> Image.Image:
    original = _original(name)
    width = round(original.width * height / original.height)
    return original.resize((width, height), Image.Resampling.BICUBIC)


def posed(name: str, height: int, mirrored: bool, degrees: float) -> Image.Image:
    """A figure, cropped to its outline, so that the picture's edges are its tight box."""
    sprite = _scaled(name, height)
    if mirrored:
        sprite = ImageOps.mirror(sprite)
    if degrees:
        padded = ImageOps.expand(sprite, 2)  # Or the edges that touch the frame come out jagged.
        sprite = padded.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    return sprite.crop(sprite.getchannel("A").point(_VISIBLE).getbbox())


@cache
def distant(name: str, height: int, air: Colour, haze: float) -> Image.Image:
    """A piece of scenery, faded towards the colour of the air and a little out of focus."""
    sprite = ImageOps.expand(_scaled(name, height), 2)
    faded = Image.blend(sprite.convert("RGB"), Image.new("RGB", sprite.size, air), haze)
    faded.putalpha(sprite.getchannel("A"))
    return faded.convert("RGBa").filter(ImageFilter.BoxBlur(0.3)).convert("RGBA")
