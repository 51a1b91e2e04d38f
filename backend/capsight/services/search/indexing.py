"""The chore that makes images searchable by a description."""

import time
from functools import lru_cache

import numpy as np
from PIL.Image import Image as Pixels
from PIL.Image import Resampling
from sqlalchemy import select

from capsight.core.boxes import Ints
from capsight.core.errors import CapsightError, ModelError
from capsight.core.progress import Progress
from capsight.db.tables import Image, Project
from capsight.formats.images import read_image
from capsight.learning.devices import frozen_batch
from capsight.learning.settings import Settings
from capsight.learning.siglip import Siglip
from capsight.services.home import Home
from capsight.services.originals import original_file
from capsight.services.projects import current_round
from capsight.services.rounds.vectors import VECTORS
from capsight.services.search.catalogue import Catalogue, load_catalogue
from capsight.services.search.index import ImageIndex, open_index, rows_of

TURN_SECONDS = 20.0
"""After this long, more urgent chores get their turn."""
RETRY_SECONDS = 300.0
"""How long images that could not be read are left alone."""


class Indexer:
    """A chore. It keeps the model loaded for as long as there are images to index."""

    def __init__(self) -> None:
        self._loaded: dict[str, Siglip] = {}

    def __call__(self, home: Home, progress: Progress) -> bool:
        failure = None
        for project_id, model, catalogue in _trained_projects(home):
            index = open_index(home, model)
            missing = rows_of(index, catalogue) < 0
            if not missing.any():
                index.note_problem(project_id, None)
                continue
            unreadable = _unreadable(home, project_id, time.monotonic() // RETRY_SECONDS)
            due = np.flatnonzero(missing & ~catalogue.among(list(unreadable)))
            if not len(due):
                continue
            try:
                self._take_turn(home, model, index, catalogue, due, unreadable, progress)
            except ModelError as error:  # Another project may have another model.
                index.note_problem(project_id, str(error))
                failure = error
            else:
                index.note_problem(project_id, next(iter(unreadable.values()), None))
                return True
        self._loaded.clear()
        if failure:
            raise failure
        return False

    def _take_turn(
        self,
        home: Home,
        model: str,
        index: ImageIndex,
        catalogue: Catalogue,
        due: Ints,
        unreadable: dict[int, str],
        progress: Progress,
    ) -> None:
        if model not in self._loaded:
            self._loaded = {model: Siglip(model, progress)}
        siglip = self._loaded[model]
        size, end = frozen_batch(siglip.device), time.monotonic() + TURN_SECONDS
        # In the order of their digests, so that a partial index is a fair sample. Copies come once.
        due = due[np.unique(catalogue.digests[due], return_index=True)[1]]
        for start in range(0, len(due), size):
            progress("Indexing images for search", start, len(due))
            read = {}
            for position in due[start : start + size].tolist():
                image_id = int(catalogue.ids[position])
                try:
                    read[position] = _squashed(home, image_id, siglip.pixels)
                except CapsightError as error:
                    unreadable[image_id] = str(error)
            if read:
                vectors = siglip.images(list(read.values())).cpu().numpy()
                index = index.extended(catalogue.digests[list(read)], vectors)
            if time.monotonic() > end:
                return


def _trained_projects(home: Home) -> list[tuple[int, str, Catalogue]]:
    """The smallest first, so that a large one does not keep the others waiting for hours."""
    with home.db.read() as session:
        listed = [
            (p.id, Settings.checked(p.settings).siglip_model, load_catalogue(session, p))
            for p in session.scalars(select(Project)).all()
            if (round_ := current_round(session, p))
            and (home.path / round_.folder / VECTORS).exists()
        ]
    return sorted(listed, key=lambda entry: len(entry[2].ids))


@lru_cache(maxsize=64)
def _unreadable(home: Home, project_id: int, period: float) -> dict[int, str]:
    """Why images could not be read, by id. Each period starts with none."""
    return {}


def _squashed(home: Home, image_id: int, side: int) -> Pixels:
    with home.db.read() as session:
        if (image := session.get(Image, image_id)) is None:
            raise CapsightError("An image was removed while it was being indexed.")
        path = original_file(session, image)
    return read_image(path, at_least=side).resize((side, side), Resampling.BICUBIC)
