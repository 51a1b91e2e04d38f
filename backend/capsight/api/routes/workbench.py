"""The Overview: the label tree, the image rows and their links."""

from typing import Annotated

from fastapi import APIRouter, Query

from capsight.api.dependencies import Offset, OpenHome, QueryId, UserId, needs
from capsight.core.words import Role
from capsight.services.workbench import editing, reading
from capsight.services.workbench.views import (
    Importance,
    LinkImages,
    LinkSide,
    Rearranged,
    Rearrangement,
    Workbench,
)

Keys = Annotated[list[str], Query(default_factory=list, max_length=2000)]

router = APIRouter(prefix="/projects/{project}")


@router.get("/workbench")
def get_workbench(
    home: OpenHome,
    project: str,
    expanded: Keys,
    collapsed: Keys,
    focus: str | None = None,
    label: QueryId = None,
    importance: Importance = Importance.MISMATCH,
    lines: Annotated[int, Query(ge=1, le=2000)] = 24,
) -> Workbench:
    """The whole Overview, with the tree cut to `lines` lines around `focus`, else around `label`.

    `label` (an id) always has a line, even under a `collapsed` group. Keys that the tree no longer
    has are ignored. 503 while the round's views are being prepared.
    """
    wish = reading.Wish(focus, label, importance, lines, frozenset(expanded), frozenset(collapsed))
    return reading.workbench(home, project, wish)


@router.get("/workbench/images")
def list_link_images(
    home: OpenHome,
    project: str,
    node: Annotated[list[str], Query(min_length=1, max_length=2000)],
    row: str,
    side: LinkSide | None = None,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 24,
) -> LinkImages:
    """The images behind a link, or behind any nodes and row: a page of `side`, or of all three."""
    return reading.link_images(home, project, node, row, side, offset, limit)


@router.post("/workbench/edits", dependencies=[needs(Role.REVIEWER)])
def rearrange(home: OpenHome, author: UserId, project: str, edit: Rearrangement) -> Rearranged:
    """Name a group or a row, move a node, or pin a representative. Edits outlast rounds."""
    return Rearranged(undo=editing.rearrange(home, project, author, edit))
