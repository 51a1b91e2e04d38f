"""The API, a worker and the disk at 11,000 and 112,000 resampled images."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.rounds import first_round
from benchmarks.scaling.browsing import api_figures
from benchmarks.scaling.deciding import give_a_past
from benchmarks.scaling.disk import disk_figures
from benchmarks.scaling.processes import started
from benchmarks.scaling.resampling import resampled
from benchmarks.scaling.worker import do_chores
from benchmarks.servers import Postgres
from benchmarks.setting import Figures, Setting
from capsight.db.copying import copy_database
from capsight.services.home import Home

SIZES, QUICK_SIZES = (11_000, 112_000), (1000, 2000)

_LINKED = ("features", "search")
_NOTICEABLE_SECONDS = 0.2
"""A shorter stage is too short for its samples to give a ratio."""


def run(setting: Setting, *, update: bool = True) -> Figures:
    with closing((source := first_round(setting)).db):
        return compare(source, QUICK_SIZES if setting.quick else SIZES, setting, update=update)


def compare(source: Home, sizes: tuple[int, int], setting: Setting, *, update: bool) -> Figures:
    """The larger size's figures. `…_small` are the smaller's, and `…_ratio` one over the other."""
    small, large = (_measure(source, images, setting, update) for images in sizes)
    figures: Figures = {"database": "postgresql" if setting.postgresql else "sqlite"}
    for name, value in large.items():
        figures[name] = value
        before = figures[f"{name}_small"] = small.get(name)
        least = _NOTICEABLE_SECONDS if name.endswith("_seconds") else 0
        if isinstance(value, int | float) and isinstance(before, int | float) and before > least:
            figures[f"{name}_ratio"] = value / before
    return figures


def _measure(source: Home, images: int, setting: Setting, update: bool) -> Figures:
    setting.progress(f"Building a project of {images:,} images", 0, 1)
    built = resampled(source, images, source.path.with_name(f"{source.path.name}-{images}"))
    with closing(built.db):
        give_a_past(built)
        do_chores(built)
        with working_copy(built, postgresql=setting.postgresql) as home:
            figures = {"images": images, **api_figures(home, setting), **disk_figures(home)}
            if update:
                setting.progress(f"Updating at {images:,} images", 0, 1)
                with started("benchmarks.scaling.worker", home) as (_, stages):
                    figures |= json.loads(stages)
    return figures


@contextmanager
def working_copy(built: Home, *, postgresql: bool) -> Iterator[Home]:
    """A home to change, so that no run finds another's thumbnails or checkpoints."""
    with ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=built.path.parent)))
        url = stack.enter_context(Postgres()).new_database() if postgresql else ""
        home = Home(path, url)
        stack.callback(home.db.close)
        copy_database(built.db, home.db)
        if postgresql:  # As autovacuum soon would.
            with home.db.write() as session:
                session.connection().exec_driver_sql("ANALYZE")
        shutil.copytree(built.path / "rounds", path / "rounds")
        shutil.copytree(built.cache, home.cache, ignore=shutil.ignore_patterns(*_LINKED))
        for name in _LINKED:
            (home.cache / name).symlink_to(built.cache / name)
        yield home
