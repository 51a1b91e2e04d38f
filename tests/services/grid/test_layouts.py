from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from capsight.core.errors import CancelledError, StorageError
from capsight.core.progress import silent
from capsight.services.grid import layouts
from capsight.services.grid.reading import Subject, grid_level
from capsight.services.workbench.reading import Wish, workbench
from tests.seeding import seed_project
from tests.seeding_views import add_images, add_round, remove_images, seed_views


@pytest.fixture
def made(monkeypatch):
    """For each layout that was computed, the earlier one that it was given."""
    calls, lay_out = [], layouts.lay_out

    def noted(ids, vectors, earlier, **options):
        calls.append(earlier)
        return lay_out(ids, vectors, earlier, **options)

    monkeypatch.setattr(layouts, "lay_out", noted)
    return calls


def rows(home):
    return [Subject(row.key) for row in workbench(home, "world", Wish()).rows]


def do_chores(home):
    while layouts.lay_out_rows(home, silent):
        pass


def kept(home):
    return sorted(home.cache.glob("grids/*/*"))


def places(home):
    levels = [grid_level(home, "world", row) for row in rows(home)]
    return {
        image: divmod(cell, level.columns)
        for level in levels
        for image, cell in zip(level.images, level.cells, strict=True)
    }


def test_the_chore_prepares_every_row_from_the_round_before(home, made):
    seed_project(home)  # Its round has no views, which must hold nothing up.
    world = seed_views(home)
    do_chores(home)
    old, before = kept(home), places(home)
    assert len(made) == len(old) == len(rows(home))

    add_images(home, world, 4)
    add_round(home, world)
    do_chores(home)
    after = places(home)
    assert len(kept(home)) == len(rows(home)) == len(made) - len(old)
    assert not set(kept(home)) & set(old)
    assert np.median([np.abs(np.subtract(before[id_], after[id_])).max() for id_ in before]) <= 1


def test_the_chore_gives_way_to_a_job(home):
    def job_waits(stage, done, total):
        raise CancelledError("A job is waiting.")

    seed_views(home)
    with pytest.raises(CancelledError):
        layouts.lay_out_rows(home, job_waits)
    assert kept(home) == []
    assert layouts.lay_out_rows(home, silent)


def test_readers_at_once_share_one_layout(home, made):
    seed_views(home)
    row = rows(home)[0]
    with ThreadPoolExecutor(4) as pool:
        levels = list(pool.map(lambda _: grid_level(home, "world", row), range(4)))
    assert len(made) == 1
    assert levels == levels[:1] * 4


def test_a_damaged_cache_or_a_full_disk_gives_the_same_grid(home, monkeypatch):
    def full(path, content):
        raise StorageError("The disk is full.")

    seed_views(home)
    level = grid_level(home, "world", rows(home)[0])
    kept(home)[0].write_bytes(b"half a file")
    layouts._read.cache_clear()
    monkeypatch.setattr(layouts, "write_atomically", full)
    assert grid_level(home, "world", rows(home)[0]) == level


def test_a_removed_image_leaves_the_grid(home):
    world = seed_views(home)
    row = rows(home)[0]
    gone, *others = grid_level(home, "world", row).images
    remove_images(home, world, [gone])
    assert sorted(grid_level(home, "world", row).images) == sorted(others)
