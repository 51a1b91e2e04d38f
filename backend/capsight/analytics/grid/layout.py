"""The grid of a set of images, and the grids that zooming into its regions gives."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from capsight.analytics.grid.assignment import Points, assign
from capsight.analytics.grid.embedding import embed, nearest
from capsight.core.boxes import Floats, Ints
from capsight.core.progress import Progress, silent

MOST_CELLS = 2025
ASPECT = 1.4
"""Columns to a row, in a whole grid: about the shape of the space that shows it."""
MISMATCH_BIAS = 3.0
_ANCHORS = 4
_FAMILIAR = 0.2
"""The share of the images that an earlier layout must hold, to be worth starting from."""


@dataclass(frozen=True)
class Region:
    """A rectangle of cells."""

    column: int
    row: int
    columns: int
    rows: int


@dataclass(frozen=True, eq=False)
class Layout:
    """A cell shows the first of its images. The others hang beneath it."""

    columns: int
    rows: int
    ids: Ints  # (N,), in order of precedence
    places: Points  # (N, 2), in cells. A hidden image is off its cell's centre, towards its like.

    @property
    def cells(self) -> Ints:
        """Each image's cell, numbered along the rows."""
        numbers: Ints = self.places.round().astype(np.int64) @ np.array([1, self.columns])
        return numbers

    def within(self, region: Region) -> Ints:
        """The positions in `ids` of the images in a region, and of those beneath them."""
        offsets = self.places.round() - (region.column, region.row)
        return np.flatnonzero(((offsets >= 0) & (offsets < (region.columns, region.rows))).all(1))


def precedence(mismatch: Floats) -> Ints:
    """The order in which images get cells: a draw with weights 1 + bias × mismatch score.

    Taking only the worst would paint a large cluster red all over, and hide what it holds.
    """
    waits = np.random.default_rng(0).exponential(size=len(mismatch))
    return (waits / (1 + MISMATCH_BIAS * mismatch)).argsort()


def lay_out(
    ids: Ints,
    vectors: Floats,
    earlier: Layout | None = None,
    most: int = MOST_CELLS,
    progress: Progress = silent,
) -> Layout:
    """The first `most` images get cells, near where they were in `earlier`."""
    # A few faint dimensions of noise tell copies apart, and share them out among their cells.
    noise = 0.03 * np.random.default_rng(0).random((len(ids), 4), dtype=np.float32)
    vectors = np.hstack([vectors, noise])
    shown, hidden = vectors[:most], vectors[most:]
    start = _recalled(ids, vectors, earlier, most)
    columns, rows, places = _on_cells(embed(shown, start, progress), ASPECT)
    if len(hidden):
        anchors = places[nearest(hidden, shown, min(_ANCHORS, most))[0]]  # (H, anchors, 2)
        pulls = anchors - anchors[:, :1]
        pulls /= 1 + np.linalg.norm(pulls, axis=2, keepdims=True)
        weights = 1 / np.arange(1, pulls.shape[1] + 1)
        places = np.vstack([places, _beneath(anchors[:, 0], weights @ pulls)])
    return Layout(columns, rows, ids, places)


def zoom(layout: Layout, region: Region, most: int = MOST_CELLS) -> Layout:
    """The grid of a region that holds an image. Its images keep their relative places."""
    inside = layout.within(region)
    ids, points = layout.ids[inside], layout.places[inside]
    points = points - points.round().min(axis=0)
    width, height = (int(side) + 1 for side in points.round().max(axis=0))
    if len(np.unique(layout.cells[inside])) == len(ids):
        return Layout(width, height, ids, points)
    shown, hidden = points[:most], points[most:]
    columns, rows, places = _on_cells(shown, min(max(width / height, 0.5), 2))
    if len(hidden):
        _, hosts = KDTree(shown).query(hidden)
        pulls = (hidden - shown[hosts]) * (columns / width, rows / height)
        places = np.vstack([places, _beneath(places[hosts], pulls)])
    return Layout(columns, rows, ids, places)


def cell_centres(count: int, aspect: float = ASPECT) -> Points:
    """Of a grid that is filled row by row. Only its last row may be short."""
    rows = max(1, round(np.sqrt(count / aspect)))
    down, across = np.divmod(np.arange(count), -(-count // rows))
    return np.column_stack([across, down]).astype(np.float64)


def _on_cells(points: Points, aspect: float) -> tuple[int, int, Points]:
    centres = cell_centres(len(points), aspect)
    columns, rows = (int(side) + 1 for side in centres.max(axis=0))
    return columns, rows, centres[assign(points, centres)]


def _beneath(centres: Points, pulls: Points) -> Points:
    """Places inside the cells, towards `pulls`. No two are the same, so zooming can part them."""
    jitter = np.random.default_rng(0).uniform(-0.02, 0.02, pulls.shape)
    places: Points = centres + 0.45 * np.tanh(2 * pulls) + jitter
    return places


def _recalled(ids: Ints, vectors: Floats, earlier: Layout | None, most: int) -> Points | None:
    """Where the first `most` images were. A newcomer takes the place of the most like it."""
    if earlier is None:
        return None
    _, known, there = np.intersect1d(ids, earlier.ids, return_indices=True)
    if len(known) < _FAMILIAR * len(ids):
        return None
    places = np.full((len(ids), 2), np.nan)
    places[known] = earlier.places[there]
    if len(new := np.flatnonzero(np.isnan(places[:most, 0]))):
        guides = np.sort(known)[:most]
        places[new] = places[guides[nearest(vectors[new], vectors[guides], 1)[0][:, 0]]]
    return places[:most]
