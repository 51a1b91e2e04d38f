"""The review queue, one image, and decisions on it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from capsight.api.dependencies import Offset, OpenHome, PathId, QueryId, UserId, needs
from capsight.api.errors import STATUS
from capsight.api.schemas import (
    DecisionBatchIn,
    DecisionBatchSaved,
    DecisionIn,
    DecisionOutcome,
    DecisionSaved,
)
from capsight.core.words import MismatchKind, Role
from capsight.services import decisions, pictures, queue, review
from capsight.services.image_history import ImageHistory, image_history
from capsight.services.views import ImageDetail, ImagePage, Show

JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}

router = APIRouter(prefix="/projects/{project}")


@router.get("/images")
def list_images(
    home: OpenHome,
    project: str,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 60,
    label: QueryId = None,
    kind: MismatchKind | None = None,
    show: Show = Show.ALL,
) -> ImagePage:
    """The review queue: worst open mismatches first, then the other images.

    `label` (an id) keeps the images that have it in a box, a confident detection or the captions.
    `kind` keeps those with an open mismatch of that kind. Settling a mismatch moves its image back.
    """
    return queue.review_queue(home, project, queue.Filters(label, kind, show), offset, limit)


@router.get("/images/{image_id}")
def get_image(home: OpenHome, project: str, image_id: PathId) -> ImageDetail:
    return review.image_detail(home, project, image_id)


@router.get("/images/{image_id}/history")
def get_image_history(home: OpenHome, project: str, image_id: PathId) -> ImageHistory:
    return image_history(home, project, image_id)


@router.get("/images/{image_id}/picture", response_class=Response, responses=JPEG)
def get_picture(request: Request, home: OpenHome, project: str, image_id: PathId) -> Response:
    """Upright, at most 4,096 pixels a side. Use the image's `picture_url`."""
    return jpeg_answer(request, pictures.picture(home, project, image_id))


@router.get("/images/{image_id}/thumbnail", response_class=Response, responses=JPEG)
def get_thumbnail(
    request: Request, home: OpenHome, project: str, image_id: PathId, small: bool = False
) -> Response:
    """Upright, at most 480 pixels a side, or 160 if `small`. Use the image's `thumbnail_url`."""
    return jpeg_answer(request, pictures.thumbnail(home, project, image_id, small))


@router.post("/decisions", dependencies=[needs(Role.ANNOTATOR)])
async def decide(
    home: OpenHome, author: UserId, project: str, decision: DecisionIn
) -> DecisionSaved:
    """409 if other work on the image clashes with it: nothing is saved, so reload the image."""
    # A plain `def` would go to a thread twice: to run, and to have its answer checked.
    submission = decision.submission()
    decision_id, image = await run_in_threadpool(
        decisions.decide, home, project, author, submission
    )
    return DecisionSaved(id=decision_id, image=image)


@router.post("/decisions/batch", dependencies=[needs(Role.ANNOTATOR)])
def decide_all(
    home: OpenHome, author: UserId, project: str, batch: DecisionBatchIn
) -> DecisionBatchSaved:
    """Each is stored or refused on its own. After any failure, send the whole batch again."""
    submissions = [decision.submission() for decision in batch.decisions]
    outcomes, images = decisions.decide_all(home, project, author, submissions)
    return DecisionBatchSaved(outcomes=[_outcome(one) for one in outcomes], images=images)


def _outcome(outcome: int | decisions.Refusal) -> DecisionOutcome:
    if isinstance(outcome, int):
        return DecisionOutcome(status=200, id=outcome)
    status = next(code for kind, code in STATUS.items() if isinstance(outcome, kind))
    return DecisionOutcome(status=status, detail=str(outcome))


def jpeg_answer(request: Request, content: bytes) -> Response:
    # `v` comes from the file's digest. Without it, the address may later mean other pixels.
    lifetime = "max-age=604800, immutable" if "v" in request.query_params else "no-cache"
    return Response(
        content, headers={"Cache-Control": f"private, {lifetime}"}, media_type="image/jpeg"
    )
