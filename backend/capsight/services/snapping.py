"""Snap: a click or a rough box becomes a tight box."""

from collections.abc import Sequence

import numpy as np

from capsight.core.boxes import Box
from capsight.core.errors import InputError
from capsight.db.tables import Image
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.originals import original_file
from capsight.services.projects import find_project
from capsight.services.review import find_image
from capsight.services.short_calls.calls import Models, Snap
from capsight.services.views import View


class Snapped(View):
    box: Box | None
    """x0, y0, x1, y1 in pixels of the upright image; null if no object fits the prompt."""


def prepare(home: Home, models: Models, project_name: str, image_id: int, user_id: int) -> None:
    """Start the slow part. It is dropped if the user opens another image before its turn."""
    models.hint(_preparation(home, project_name, image_id)[1], user_id)


def snap(
    home: Home, models: Models, project_name: str, image_id: int, prompt: Sequence[float]
) -> Snapped:
    """`prompt` is a point (x, y) or a box, in pixels. A box is cut to the image."""
    image, call = _preparation(home, project_name, image_id)
    sides = np.array([image.width, image.height] * 2)
    given = np.array(prompt) / sides[: len(prompt)]
    inside = given.clip(0, 1)
    if len(prompt) == 2 and (inside != given).any():
        raise InputError(f"Click inside the image, which has {image.width}×{image.height} pixels.")
    if len(prompt) == 4 and (inside[2:] <= inside[:2]).any():
        raise InputError("The box covers none of the image. Give it as x0, y0, x1, y1 in pixels.")
    found = models.ask(call.model_copy(update={"prompt": tuple(inside.tolist())}))
    return Snapped(box=tuple(np.multiply(found, sides).round(1).tolist()) if found else None)


def _preparation(home: Home, project_name: str, image_id: int) -> tuple[Image, Snap]:
    with home.db.read() as session:
        project = find_project(session, project_name)
        image = find_image(session, project, image_id)
        path = original_file(session, image)
    model = Settings.checked(project.settings).sam_model
    return image, Snap(model=model, path=path, digest=image.digest)
