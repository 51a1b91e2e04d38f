"""The grid of an image cluster."""

from typing import Annotated

from fastapi import APIRouter, Query

from capsight.api.dependencies import OpenHome, QueryId
from capsight.api.schemas import Id
from capsight.services.grid import reading
from capsight.services.grid.views import GridLevel
from capsight.services.views import ImageCard

router = APIRouter(prefix="/projects/{project}")


@router.get("/grids/{row}")
def get_grid(
    home: OpenHome,
    project: str,
    row: str,
    zoom: str = "",
    label: QueryId = None,
    node: str | None = None,
) -> GridLevel:
    """A row's grid, with states for `label` (an id), else for the tree's `node`, else for all.

    `zoom` lists regions, each of the level before, as `column.row.columns.rows`, joined by `_`.
    """
    return reading.grid_level(home, project, reading.Subject(row, label, node), zoom)


@router.get("/grids/{row}/cards")
def list_grid_cards(
    home: OpenHome,
    project: str,
    row: str,
    image: Annotated[list[Id], Query(min_length=1, max_length=200)],
    label: QueryId = None,
    node: str | None = None,
) -> list[ImageCard]:
    """The pictures' addresses and boxes. Images that the row lacks are left out."""
    return reading.grid_cards(home, project, reading.Subject(row, label, node), image)
