"""The images that a search may find, held as arrays for as long as nothing changes them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.boxes import Flags, Ints
from capsight.db.tables import Image, Project
from capsight.services.home import Home
from capsight.services.mismatches import held_out, imports_stamp
from capsight.services.projects import current_round
from capsight.services.search.shelf import Shelf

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


def load_catalogue(home: Home, session: Session, project: Project) -> Catalogue:
    round_ = current_round(session, project)
    stamp = (round_ and (round_.id, round_.created_at), imports_stamp(session, project))

    def read() -> Catalogue:
        shown = select(Image.id, Image.digest).where(
            Image.project_id == project.id, Image.id.not_in(held_out(project, round_))
        )
        rows = session.execute(shown.order_by(Image.id)).all()
        ids = np.array([image_id for image_id, _ in rows], dtype=np.int64)
        return Catalogue(ids, np.array([digest for _, digest in rows], dtype=DIGEST))

    return _catalogues.get((home, project.id, stamp), read)
