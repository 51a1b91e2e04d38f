"""Pictures of the part of an image around a box."""

import io
import math

import numpy as np
from PIL.Image import Resampling

from capsight.core.boxes import Box
from capsight.core.errors import InputError
from capsight.formats.images import read_image
from capsight.services.home import Home
from capsight.services.originals import original_file
from capsight.services.projects import find_project
from capsight.services.review import find_image
from capsight.services.search.views import SearchPicture
from capsight.services.views import ImageView

CROP_SIDE = 320
_CONTEXT = 1.25


def picture_around(image: ImageView, box: Box) -> SearchPicture:
    """A square a little larger than the box, as far as the image has room for one."""
    corners, limits = np.reshape(box, (2, 2)), np.array([image.width, image.height])
    sides = np.minimum(math.ceil(_CONTEXT * max(np.ptp(corners, axis=0).max(), 1)), limits)
    low = (corners.mean(axis=0) - sides / 2).round().clip(0, limits - sides)
    x0, y0, x1, y1 = map(int, (*low, *(low + sides)))
    address, version = image.thumbnail_url.rsplit("/thumbnail", 1)
    url = f"{address}/around{version}&window={x0}_{y0}_{x1}_{y1}"
    return SearchPicture(box=box, window=[x0, y0, x1, y1], url=url)


def crop(home: Home, project_name: str, image_id: int, window: Box) -> bytes:
    """A JPEG, cut from the original so that a small object in a large photograph stays sharp."""
    with home.db.read() as session:
        image = find_image(session, find_project(session, project_name), image_id)
        path = original_file(session, image)
    x0, y0, x1, y1 = window
    if not (0 <= x0 < x1 <= image.width and 0 <= y0 < y1 <= image.height):
        raise InputError(f"The window must lie in the image's {image.width}×{image.height} pixels.")
    scale = min(CROP_SIDE / max(x1 - x0, y1 - y0), 1)
    pixels = read_image(path, at_least=math.ceil(scale * min(image.width, image.height)))
    across, down = pixels.width / image.width, pixels.height / image.height
    part = (x0 * across, y0 * down, min(x1 * across, pixels.width), min(y1 * down, pixels.height))
    size = (max(round((x1 - x0) * scale), 1), max(round((y1 - y0) * scale), 1))
    content = io.BytesIO()
    pixels.resize(size, Resampling.BICUBIC, part).save(content, "JPEG", quality=88)
    return content.getvalue()
