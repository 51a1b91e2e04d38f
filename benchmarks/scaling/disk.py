"""What an image costs on the disk, in kilobytes. A link counts as a file of its own."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sqlalchemy import func, select

from benchmarks.setting import PROJECT, Figures
from capsight.db.tables import Image
from capsight.services.home import Home
from capsight.services.pictures import thumbnail
from capsight.services.projects import current_round, find_project
from capsight.services.search.catalogue import load_catalogue

_THUMBNAILS = 200


def disk_figures(home: Home) -> Figures:
    """With one round, and as if somebody had seen every image at both sizes of thumbnail."""
    with home.db.read() as session:
        project = find_project(session, PROJECT)
        round_, shown = current_round(session, project), load_catalogue(session, project).ids
        images = session.execute(select(func.count(Image.id))).scalar_one()
        if home.db.path:
            database = _allocated([home.db.path])
        else:
            database = session.scalar(select(func.pg_database_size(func.current_database()))) or 0
    assert round_ is not None
    for image_id in np.random.default_rng(0).permutation(shown)[:_THUMBNAILS].tolist():
        for small in (False, True):
            thumbnail(home, PROJECT, image_id, small)
    sizes = (list(folder.rglob("*.jpg")) for folder in home.cache.glob("thumbnails-*"))
    others = ("search", "grids", "second-look", "words")
    parts = {
        "features": _under(home.cache / "features") / images,
        "thumbnails": sum(_allocated(files) / len(files) for files in sizes),
        "database": database / images,
        "round_files": _under(home.path / round_.folder) / images,
        "other_caches": sum(_under(home.cache / name) for name in others) / images,
    }
    kilobytes = {f"disk_{name}_kb": size / 1000 for name, size in parts.items()}
    return {"disk_kb_per_image": sum(kilobytes.values()), **kilobytes}


def _under(folder: Path) -> int:
    return _allocated(folder.resolve().rglob("*"))


def _allocated(files: Iterable[Path]) -> int:
    """In whole blocks, as `du` counts."""
    return sum(512 * file.stat().st_blocks for file in files)
