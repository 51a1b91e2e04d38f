"""The questions most worth answering, and what answers have spread to."""

from typing import Annotated

from fastapi import APIRouter, Query

from capsight.api.dependencies import Offset, OpenHome, PathId, QueryId, UserId, needs
from capsight.api.schemas import Body, Id, Pixel
from capsight.core.words import Role
from capsight.services.asking import questions, reach, vetoes
from capsight.services.asking.views import QuestionPage, Reach

Limit = Annotated[int, Query(ge=1, le=200)]

router = APIRouter(prefix="/projects/{project}")


class VetoTarget(Body):
    image_id: Id
    box: tuple[Pixel, Pixel, Pixel, Pixel]


class VetoIn(Body):
    vetoed: bool
    """False takes a veto back."""
    target: VetoTarget | None = None
    """One of the boxes that the decision reached. Without it, all of them."""


@router.get("/questions")
def list_questions(
    home: OpenHome,
    project: str,
    label: QueryId = None,
    wall: bool = False,
    offset: Offset = 0,
    limit: Limit = 60,
) -> QuestionPage:
    """By expected gain, one an image. An answered question leaves the list.

    With `wall`, every confident detection is listed, and no other.
    """
    return questions.questions(home, project, label, offset, limit, wall=wall)


@router.get("/reach")
def get_reach(
    home: OpenHome,
    project: str,
    decision: Annotated[list[Id], Query(max_length=200, default_factory=list)],
    label: QueryId = None,
    offset: Offset = 0,
    limit: Limit = 60,
) -> Reach:
    """The detections that the next update treats like those that people decided on."""
    return reach.reach(home, project, decision, label, offset, limit)


@router.put("/decisions/{decision_id}/veto", status_code=204, dependencies=[needs(Role.REVIEWER)])
def set_veto(
    home: OpenHome, author: UserId, project: str, decision_id: PathId, veto: VetoIn
) -> None:
    target = (veto.target.image_id, veto.target.box) if veto.target else None
    vetoes.set_veto(home, project, author, decision_id, target, vetoed=veto.vetoed)
