"""The image clusters of a round, which the Overview shows as rows."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from capsight.core.boxes import Ints
from capsight.core.errors import NotFoundError
from capsight.db.tables import Project, Round
from capsight.services.home import Home
from capsight.services.rounds.vectors import load_vectors


@dataclass(frozen=True, eq=False)
class ImageCluster:
    key: str
    name: str
    """A person's, if there is one."""
    image_ids: Ints
    """Ascending, without removed and held-out images. All are in the round's vectors."""


def image_clusters(
    home: Home, session: Session, project: Project, round_: Round
) -> list[ImageCluster]:
    """Raises `NotReadyError` while the round's views are being prepared."""
    return [ImageCluster("r0", "All images", load_vectors(home, round_).image_ids)]


def image_cluster(
    home: Home, session: Session, project: Project, round_: Round, key: str
) -> ImageCluster:
    for cluster in image_clusters(home, session, project, round_):
        if cluster.key == key:
            return cluster
    raise NotFoundError("This round has no such group of images. Choose a row of the Overview.")
