"""The image clusters of a round, which the Overview shows as rows."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from capsight.core.boxes import Ints
from capsight.core.errors import NotFoundError
from capsight.db.tables import Project, Round
from capsight.services.home import Home
from capsight.services.projects import labels_of
from capsight.services.workbench.analysis import load_analysis
from capsight.services.workbench.arrangement import automatic_name, row_names
from capsight.services.workbench.counting import present_rows


@dataclass(frozen=True, eq=False)
class ImageCluster:
    key: str
    name: str
    """A person's, if there is one."""
    image_ids: Ints
    """Ascending, without removed and held-out images. All are in the round's vectors."""
    renamed: bool
    place: int
    """Its position in the analysis's rows."""


def image_clusters(
    home: Home, session: Session, project: Project, round_: Round
) -> list[ImageCluster]:
    """Those that still have images. Raises `NotReadyError` while the round's views are prepared."""
    analysis = load_analysis(home, round_)
    present = present_rows(session, project, analysis)
    given = row_names(session, project, analysis)
    labels = {label.id: label.name for label in labels_of(session, project)}
    clusters = [
        ImageCluster(
            row.key,
            given[place].name if place in given else automatic_name(row, labels),
            analysis.image_ids[present == place],
            place in given,
            place,
        )
        for place, row in enumerate(analysis.rows)
    ]
    return [cluster for cluster in clusters if len(cluster.image_ids)]


def image_cluster(
    home: Home, session: Session, project: Project, round_: Round, key: str
) -> ImageCluster:
    for cluster in image_clusters(home, session, project, round_):
        if cluster.key == key:
            return cluster
    raise NotFoundError("This round has no such group of images. Choose a row of the Overview.")
