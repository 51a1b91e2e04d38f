"""What readers are shown of a grid."""

from enum import IntEnum

from capsight.services.views import View


class CellState(IntEnum):
    """0 unrelated, 1 matched, 2 settled, 3 not detected, 4 not captioned."""

    UNRELATED = 0
    MATCHED = 1
    SETTLED = 2
    NOT_DETECTED = 3
    NOT_CAPTIONED = 4


class GridLevel(View):
    """Its lists have an entry for each image. A cell shows its first, and hides the others."""

    key: str
    """The same for as long as the images keep their cells."""
    zoom: str
    """As it was asked for."""
    sizes: list[int]
    """The number of images at each level, from the whole row down to this one."""
    columns: int
    rows: int
    label_ids: list[int] | None
    """The labels that the states are about. Null means all."""
    images: list[int]
    cells: list[int]
    """Numbered along the rows, from 0."""
    states: list[CellState]
    """With several open mismatches, the kind of the worst."""
    scores: list[float]
    """The sum of the open mismatches' severities."""
