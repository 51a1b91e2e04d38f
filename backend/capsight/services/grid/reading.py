"""Reading a row's grid, level by level, and the pictures in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sqlalchemy.orm import Session

from capsight.analytics.grid.layout import Layout, Region, zoom
from capsight.core.errors import InputError, NotFoundError
from capsight.db.tables import Project, Round
from capsight.services.cards import cards
from capsight.services.grid.layouts import layout_key, row_layout
from capsight.services.grid.states import image_states
from capsight.services.grid.views import GridLevel
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.views import ImageCard
from capsight.services.workbench.analysis import load_analysis
from capsight.services.workbench.arrangement import arranged_tree
from capsight.services.workbench.clusters import ImageCluster, image_cluster
from capsight.services.workbench.counting import tally
from capsight.services.workbench.reading import arranged_round

MOST_LEVELS = 32
_REGION = re.compile(r"([0-9]{1,4})\.([0-9]{1,4})\.([0-9]{1,4})\.([0-9]{1,4})")


@dataclass(frozen=True)
class Subject:
    """A row, seen for one label, else for the labels under a node of the tree, else for all."""

    row: str
    label: int | None = None
    node: str | None = None


def grid_level(home: Home, project_name: str, subject: Subject, path: str = "") -> GridLevel:
    regions = _regions(path)
    with home.db.read() as session:
        project, round_, cluster = _find(home, session, project_name, subject)
        labels = _labels(home, session, project, round_, subject)
        live = tally(session, project, round_, load_analysis(home, round_))
    states, scores = image_states(live, cluster.place, labels)
    # Outside the transaction, which would hold up writers while a missing layout is made.
    levels = [row_layout(home, round_, cluster.image_ids)]
    for region in regions:
        levels.append(_closer(levels[-1], region))
    layout = levels[-1]
    listed = cluster.image_ids.searchsorted(layout.ids)
    return GridLevel(
        key=f"{layout_key(round_, cluster.image_ids)}-{path}",
        zoom=path,
        sizes=[len(level.ids) for level in levels],
        columns=layout.columns,
        rows=layout.rows,
        label_ids=labels,
        images=layout.ids.tolist(),
        cells=layout.cells.tolist(),
        states=states[listed].tolist(),
        scores=scores[listed].astype(float).round(3).tolist(),
    )


def grid_cards(
    home: Home, project_name: str, subject: Subject, image_ids: Sequence[int]
) -> list[ImageCard]:
    with home.db.read() as session:
        project, round_, cluster = _find(home, session, project_name, subject)
        shown = np.compress(np.isin(image_ids, cluster.image_ids), image_ids).tolist()
        return cards(
            session, project, round_, shown, _labels(home, session, project, round_, subject)
        )


def _find(
    home: Home, session: Session, project_name: str, subject: Subject
) -> tuple[Project, Round, ImageCluster]:
    project = find_project(session, project_name)
    round_ = arranged_round(session, project)
    return project, round_, image_cluster(home, session, project, round_, subject.row)


def _labels(
    home: Home, session: Session, project: Project, round_: Round, subject: Subject
) -> list[int] | None:
    if subject.label is not None:
        return [subject.label]
    if subject.node is None:
        return None
    # As in the Overview, a node that the tree no longer has selects nothing.
    tree = arranged_tree(session, project, round_, load_analysis(home, round_)).shown
    return list(tree.labels[subject.node]) if subject.node in tree else None


def _regions(path: str) -> list[Region]:
    steps = path.split("_", MOST_LEVELS) if path else []
    found = [match for step in steps if (match := _REGION.fullmatch(step))]
    if len(found) < len(steps) or len(steps) > MOST_LEVELS:
        raise InputError(
            f"`zoom` takes at most {MOST_LEVELS} regions, each as column.row.columns.rows, "
            "joined by _."
        )
    return [Region(*map(int, match.groups())) for match in found]


@lru_cache(maxsize=64)
def _closer(layout: Layout, region: Region) -> Layout:
    if not len(layout.within(region)):
        raise NotFoundError("This grid has no images in that region. Zoom out.")
    return zoom(layout, region)
