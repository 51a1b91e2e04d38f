"""Rounds' scores, going back to one, and the settings of the next."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import StrictFloat

from capsight.api.dependencies import Offset, OpenHome, PathId, QueryId, needs
from capsight.api.routes.images import JPEG, jpeg_answer
from capsight.api.schemas import Body, Id
from capsight.core.words import Role
from capsight.services.history import detail, diagnosis, listing, next_settings
from capsight.services.history.views import (
    ConfusedImages,
    NextSettings,
    RoundDetail,
    RoundDiagnosis,
    RoundEntry,
)

Side = Annotated[Id | Literal["none", "other"], Query()]

router = APIRouter(prefix="/projects/{project}")


class NextSettingsIn(Body):
    """A setting that is left out stays as it is. Null puts it back to its default."""

    alpha1: StrictFloat | None = None
    alpha2: StrictFloat | None = None
    silver_threshold: StrictFloat | None = None
    effort: StrictFloat | None = None


@router.get("/history")
def list_history(home: OpenHome, project: str) -> list[RoundEntry]:
    """Every round with its score, change and intervals, oldest first."""
    return listing.list_history(home, project)


@router.get("/rounds/{number}")
def get_round(home: OpenHome, project: str, number: PathId) -> RoundDetail:
    return detail.round_detail(home, project, number)


@router.post("/rounds/{number}/use", dependencies=[needs(Role.OWNER)])
def use_round(home: OpenHome, project: str, number: PathId) -> list[RoundEntry]:
    """Make it the current round. 409 while a job is queued or running."""
    return listing.use_round(home, project, number)


@router.get("/rounds/{number}/diagnosis")
def get_diagnosis(
    home: OpenHome, project: str, number: PathId, label: QueryId = None
) -> RoundDiagnosis:
    """Of one label or of all. 503 while it is being prepared; 404 if the round can have none."""
    return diagnosis.diagnose(home, project, number, label)


@router.get("/rounds/{number}/test-images")
def list_confused_images(
    home: OpenHome,
    project: str,
    number: PathId,
    true: Side,
    found: Side,
    label: QueryId = None,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=60)] = 12,
) -> ConfusedImages:
    """The images of one cell in the confusion matrix that the diagnosis of `label` has."""
    page = slice(offset, offset + limit)
    return diagnosis.confused_images(home, project, number, label, (true, found), page)


@router.get("/rounds/{number}/test-images/{image_id}", response_class=Response, responses=JPEG)
def get_test_picture(
    request: Request, home: OpenHome, project: str, number: PathId, image_id: PathId
) -> Response:
    """Upright, at most 960 pixels a side. Use the image's `picture_url`."""
    return jpeg_answer(request, diagnosis.tested_picture(home, project, number, image_id))


@router.get("/settings")
def get_settings(home: OpenHome, project: str) -> NextSettings:
    return next_settings.next_settings(home, project)


@router.patch("/settings", dependencies=[needs(Role.OWNER)])
def change_settings(home: OpenHome, project: str, changes: NextSettingsIn) -> NextSettings:
    """They apply from the next update that starts."""
    return next_settings.change_settings(home, project, changes.model_dump(exclude_unset=True))
