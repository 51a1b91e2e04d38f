"""The images that a search or the queue may list, held as arrays until they change."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.boxes import Flags, Ints
from capsight.db.tables import Image, Project
from capsight.services.mismatches import held_out, imports_stamp
from capsight.services.projects import current_round
from capsight.services.shelf import Shelf, owner_of

Digests = NDArray[np.bytes_]
DIGEST = np.dtype("S32")
"""The first half of a file's digest, in hexadecimal."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """A project's images, less the held-out ones."""

    ids: Ints  # ascending
    digests: Digests

    def among(self, image_ids: ArrayLike) -> Flags:
        return np.isin(self.ids, np.asarray(image_ids, dtype=np.int64))


_catalogues: Shelf[Catalogue] = Shelf(32)
"""The chore that indexes images goes through every project's."""


def load_catalogue(session: Session, project: Project) -> Catalogue:
    round_ = current_round(session, project)
    stamp = (round_ and round_.identity, imports_stamp(session, project))

    def read() -> Catalogue:
        shown = select(Image.id, Image.digest).where(
            Image.project_id == project.id, Image.id.not_in(held_out(project, round_))
        )
        rows = session.connection().execute(shown.order_by(Image.id)).all()
        ids = np.array([image_id for image_id, _ in rows], dtype=np.int64)
        return Catalogue(ids, np.array([digest for _, digest in rows], dtype=DIGEST))

    return _catalogues.get(owner_of(session, project.id), stamp, read)
