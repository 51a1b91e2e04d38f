"""Images as browsers are sent them: upright JPEGs, without the file's metadata."""

import io
from contextlib import suppress
from pathlib import Path

from capsight.core.errors import InputError, NotFoundError, StorageError
from capsight.core.files import write_atomically
from capsight.db.tables import Image
from capsight.formats.images import read_image
from capsight.services.home import Home
from capsight.services.originals import original_file
from capsight.services.projects import find_project
from capsight.services.review import find_image

TILE_SIDE = 160
THUMBNAIL_SIDE = 480
PICTURE_SIDE = 4096


def picture(home: Home, project_name: str, image_id: int) -> bytes:
    with home.db.read() as session:
        image = find_image(session, find_project(session, project_name), image_id)
        path = original_file(session, image)
    return encoded(image, path, PICTURE_SIDE, quality=92)


def thumbnail(home: Home, project_name: str, image_id: int, small: bool = False) -> bytes:
    side = TILE_SIDE if small else THUMBNAIL_SIDE
    with home.db.read() as session:
        image = find_image(session, find_project(session, project_name), image_id)
        cached = home.cache / f"thumbnails-{side}" / image.digest[:2] / f"{image.digest}.jpg"
        with suppress(OSError):
            return cached.read_bytes()
        path = original_file(session, image)
    content = encoded(image, path, side, quality=82)
    with suppress(StorageError):  # A full disk makes thumbnails slower, not missing.
        write_atomically(cached, content)
    return content


def encoded(image: Image, path: Path, side: int, quality: int) -> bytes:
    shorter_side = side * min(image.width, image.height) // max(image.width, image.height)
    try:
        pixels = read_image(path, at_least=shorter_side)
    except InputError as error:
        raise NotFoundError(str(error)) from error
    pixels.thumbnail((side, side))
    content = io.BytesIO()
    pixels.save(content, "JPEG", quality=quality, optimize=side <= THUMBNAIL_SIDE)
    return content.getvalue()
