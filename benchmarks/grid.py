"""The grid layout against default openTSNE and a dense `lapjv`, on the same images and cells."""

import time
from collections.abc import Callable

import numpy as np
from lapjv import lapjv
from openTSNE import TSNE
from scipy.spatial.distance import cdist

from benchmarks.setting import PROJECT, Figures, Setting
from capsight.analytics.grid.assignment import Points
from capsight.analytics.grid.layout import MOST_CELLS, cell_centres, lay_out
from capsight.core.boxes import Floats
from capsight.core.errors import InputError
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project
from capsight.services.rounds.vectors import load_vectors

NEIGHBOURS = 20
"""The cells within two steps of a cell, less the four corners."""


def figures(home: Home, setting: Setting) -> Figures:
    """Neither side starts from an earlier layout, and both run t-SNE on one thread."""
    with home.db.read() as session:
        round_ = current_round(session, find_project(session, PROJECT))
    if round_ is None:
        raise InputError(f'"{PROJECT}" has no round. Train it first.')
    vectors = load_vectors(home, round_).scenes[:]
    vectors = vectors[np.random.default_rng(setting.seed).permutation(len(vectors))[:MOST_CELLS]]
    ours, kept = _measure(vectors, lambda: lay_out(np.arange(len(vectors)), vectors).places)
    theirs, they_kept = _measure(vectors, lambda: _baseline(vectors, setting.seed))
    return {
        "grid_images": len(vectors),
        "grid_seconds": ours,
        "grid_baseline_seconds": theirs,
        "grid_speedup": theirs / ours,
        "grid_neighbours": kept,
        "grid_baseline_neighbours": they_kept,
        "grid_neighbours_ratio": kept / they_kept,
    }


def preservation(vectors: Floats, places: Points) -> float:
    """The percentage of each image's nearest images that are in its nearest cells."""
    alike, near = (
        cdist(points, points).argsort(axis=1, kind="stable")[:, 1 : NEIGHBOURS + 1]
        for points in (vectors, places)
    )
    return 100 * float((alike[:, :, None] == near[:, None, :]).any(axis=2).mean())


def _measure(vectors: Floats, method: Callable[[], Points]) -> tuple[float, float]:
    started = time.perf_counter()
    places = method()
    return time.perf_counter() - started, preservation(vectors, places)


def _baseline(vectors: Floats, seed: int) -> Points:
    points = np.asarray(TSNE(random_state=seed).fit(vectors))
    cells = cell_centres(len(points))
    stretched = (points - points.min(axis=0)) / np.ptp(points, axis=0) * cells.max(axis=0)
    costs = cdist(stretched, cells, "sqeuclidean")
    # Whole numbers, on which it is fastest.
    chosen, _, _ = lapjv((costs * (100_000 / costs.max())).round())
    places: Points = cells[chosen]
    return places
