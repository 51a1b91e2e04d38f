"""Tight boxes from a click or a rough box."""

from fastapi import APIRouter, Response

from capsight.api.dependencies import OpenHome, PathId, ShortCalls, UserId, needs
from capsight.api.schemas import Body, Pixel
from capsight.core.words import Role
from capsight.services import snapping

router = APIRouter(prefix="/projects/{project}/images/{image_id}/snap")


class SnapIn(Body):
    prompt: tuple[Pixel, Pixel] | tuple[Pixel, Pixel, Pixel, Pixel]
    """A click (x, y) or a rough box (x0, y0, x1, y1), in pixels of the upright image."""


@router.post(
    "/prepare", status_code=204, response_class=Response, dependencies=[needs(Role.ANNOTATOR)]
)
def prepare_snap(
    home: OpenHome, models: ShortCalls, user: UserId, project: str, image_id: PathId
) -> None:
    """Call it when an image opens. It answers at once, and makes the image's first snap quick."""
    snapping.prepare(home, models, project, image_id, user)


@router.post("", dependencies=[needs(Role.ANNOTATOR)])
def snap_box(
    home: OpenHome, models: ShortCalls, project: str, image_id: PathId, asked: SnapIn
) -> snapping.Snapped:
    """It saves nothing. 503 while the model is being downloaded or loaded: ask again."""
    return snapping.snap(home, models, project, image_id, asked.prompt)
