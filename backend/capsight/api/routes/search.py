"""Finding images and boxes."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from capsight.api.dependencies import Offset, OpenHome, PathId, QueryId, ShortCalls
from capsight.api.routes.images import JPEG, jpeg_answer
from capsight.core.boxes import Box
from capsight.core.words import MismatchKind
from capsight.services.search import crops, finding
from capsight.services.search.filters import Filters
from capsight.services.search.views import SearchBy, SearchPage, SearchState

LONGEST_TEXT = 500
_CORNERS = r"([0-9]{1,7}_){3}[0-9]{1,7}"

router = APIRouter(prefix="/projects/{project}")


@router.get("/search")
def search(
    home: OpenHome,
    models: ShortCalls,
    project: str,
    by: SearchBy = SearchBy.CAPTIONS,
    q: Annotated[str, Query(max_length=LONGEST_TEXT)] = "",
    like: Annotated[str | None, Query(pattern=rf"^[0-9]{{1,9}}_{_CORNERS}$")] = None,
    label: QueryId = None,
    least: Annotated[float | None, Query(ge=0, le=1)] = None,
    kind: MismatchKind | None = None,
    state: SearchState | None = None,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=240)] = 60,
) -> SearchPage:
    """`q` is the text for captions or a description, and `like` a box: `image_x0_y0_x1_y1`.

    `least` keeps the images with a detection that confident. With `label`, it and `kind` speak of
    that label. 503 while an index or a model is being prepared: ask again.
    """
    image_id, _, corners = (like or "").partition("_")
    example = (int(image_id), _box(corners)) if like else None
    query = finding.Query(by, q, example, Filters(label, least, kind, state))
    return finding.search(home, models, project, query, offset, limit)


@router.get("/images/{image_id}/around", response_class=Response, responses=JPEG)
def get_around(
    request: Request,
    home: OpenHome,
    project: str,
    image_id: PathId,
    window: Annotated[str, Query(pattern=f"^{_CORNERS}$")],
) -> Response:
    """The part `x0_y0_x1_y1` of the upright image, at most 320 pixels a side."""
    return jpeg_answer(request, crops.crop(home, project, image_id, _box(window)))


def _box(corners: str) -> Box:
    x0, y0, x1, y1 = map(float, corners.split("_"))
    return (x0, y0, x1, y1)
