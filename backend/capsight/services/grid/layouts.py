"""The layouts of whole rows, which are made once and kept in the home's cache."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.numpy import load, save
from sqlalchemy import select

from capsight.analytics.grid.layout import Layout, lay_out, precedence
from capsight.core.boxes import Ints
from capsight.core.errors import NotReadyError, StorageError, writing_to
from capsight.core.files import write_atomically
from capsight.core.progress import Progress, silent
from capsight.db.tables import Project, Round
from capsight.services.home import Home
from capsight.services.projects import current_round
from capsight.services.rounds.vectors import load_vectors
from capsight.services.workbench.analysis import load_analysis
from capsight.services.workbench.clusters import image_clusters

_UNREADABLE = (OSError, SafetensorError)


def layout_key(round_: Round, image_ids: Ints) -> str:
    """Names a layout by what it holds, so that a row which loses images gets a new one."""
    digest = hashlib.sha256(f"{round_.id} {round_.folder}".encode() + image_ids.tobytes())
    return digest.hexdigest()[:24]


def row_layout(home: Home, round_: Round, image_ids: Ints) -> Layout:
    """From the cache. If it is missing, one caller makes it while the others wait."""
    path = _path(home, round_, image_ids)
    with suppress(*_UNREADABLE):
        return _read(path)
    with _lock(home, path):
        with suppress(*_UNREADABLE):
            return _read(path)
        layout = _make(home, round_, image_ids, path.parent, silent)
        with suppress(StorageError):  # A full disk makes grids slower, not missing.
            _write(path, layout)
        return layout


def lay_out_rows(home: Home, progress: Progress) -> bool:
    """A chore: lay out a row of a current round. Returns whether one was missing."""
    with home.db.read() as session:
        wanted = []
        for project in session.scalars(select(Project)):
            if round_ := current_round(session, project):
                with suppress(NotReadyError):
                    wanted.append((round_, image_clusters(home, session, project, round_)))
    for round_, clusters in wanted:
        paths = {_path(home, round_, row.image_ids): row.image_ids for row in clusters}
        for path, image_ids in paths.items():
            if not path.exists():
                with _lock(home, path):
                    if not path.exists():
                        _write(path, _make(home, round_, image_ids, path.parent, progress))
                return True
        # Earlier layouts go only now that every row has started from them.
        for outdated in set(_folder(home, round_).glob("*.safetensors")) - paths.keys():
            outdated.unlink(missing_ok=True)
    return False


def _make(home: Home, round_: Round, image_ids: Ints, folder: Path, progress: Progress) -> Layout:
    # The round's mismatches, settled or not: a decision must not move any image.
    analysis = load_analysis(home, round_)
    pairs = analysis.pairs
    scores = np.bincount(pairs.images, pairs.scores * (pairs.sides > 0), len(analysis.image_ids))
    mismatch = scores[analysis.image_ids.searchsorted(image_ids)].astype(np.float32)
    ids = image_ids[precedence(mismatch)]
    vectors = load_vectors(home, round_)
    looks = vectors.scenes[vectors.image_ids.searchsorted(ids)]
    return lay_out(ids, looks, _most_alike(folder, ids), progress=progress)


def _most_alike(folder: Path, ids: Ints) -> Layout | None:
    """The kept layout that shares most with these images."""
    kept = []
    for path in sorted(folder.glob("*.safetensors")):
        with suppress(*_UNREADABLE):
            kept.append(_read(path))
    return max(kept, key=lambda layout: np.isin(layout.ids, ids).sum(), default=None)


def _folder(home: Home, round_: Round) -> Path:
    return home.cache / "grids" / str(round_.project_id)


def _path(home: Home, round_: Round, image_ids: Ints) -> Path:
    return _folder(home, round_) / f"{layout_key(round_, image_ids)}.safetensors"


def _lock(home: Home, path: Path) -> FileLock:
    """One of sixteen, so that lock files do not pile up and rows seldom wait for each other."""
    with writing_to(home.path):
        (home.path / "locks").mkdir(exist_ok=True)
    return FileLock(home.path / "locks" / f"grid-{path.name[0]}.lock")


def _write(path: Path, layout: Layout) -> None:
    shape = np.array([layout.columns, layout.rows])
    write_atomically(path, save({"shape": shape, "ids": layout.ids, "places": layout.places}))


@lru_cache(maxsize=32)
def _read(path: Path) -> Layout:
    arrays = load(path.read_bytes())
    columns, rows = arrays["shape"].tolist()
    return Layout(columns, rows, arrays["ids"], arrays["places"])
