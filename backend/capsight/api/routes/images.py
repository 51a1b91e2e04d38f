"""The review queue, one image, and decisions on it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from capsight.api.dependencies import OpenHome, PathId
from capsight.api.schemas import LARGEST_ID, DecisionIn, DecisionSaved
from capsight.core.words import MismatchKind
from capsight.services.views import ImageDetail, ImagePage, Show

JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}

router = APIRouter(prefix="/projects/{project}")


@router.get("/images")
def list_images(
    home: OpenHome,
    project: str,
    offset: Annotated[int, Query(ge=0, le=LARGEST_ID)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 60,
    label: Annotated[int | None, Query(ge=0, le=LARGEST_ID)] = None,
    kind: MismatchKind | None = None,
    show: Show = Show.ALL,
) -> ImagePage:
    """The review queue: worst open mismatches first, then the other images.

    `label` (an id) keeps the images that have it in a box, a confident detection or the captions.
    `kind` keeps those with an open mismatch of that kind. Settling a mismatch moves its image back.
    """
    raise NotImplementedError


@router.get("/images/{image_id}")
def get_image(home: OpenHome, project: str, image_id: PathId) -> ImageDetail:
    raise NotImplementedError


@router.get("/images/{image_id}/picture", response_class=Response, responses=JPEG)
def get_picture(home: OpenHome, project: str, image_id: PathId) -> Response:
    """Upright. Use the image's `picture_url`, which changes with the file."""
    raise NotImplementedError


@router.get("/images/{image_id}/thumbnail", response_class=Response, responses=JPEG)
def get_thumbnail(home: OpenHome, project: str, image_id: PathId) -> Response:
    """Upright, at most 480 pixels a side. Use the image's `thumbnail_url`."""
    raise NotImplementedError


@router.post("/decisions")
def decide(home: OpenHome, project: str, decision: DecisionIn) -> DecisionSaved:
    """409 if other work on the image clashes with it: nothing is saved, so reload the image."""
    raise NotImplementedError
