import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

from capsight.analytics.grid.layout import Region, lay_out, precedence, zoom
from capsight.learning.descriptors import unit


def planted(count, seed=0):
    """Vectors around six centres, and the centre of each."""
    chance = np.random.default_rng(seed)
    kinds = chance.integers(6, size=count)
    return unit(np.eye(16)[kinds] + chance.normal(0, 0.12, (count, 16))), kinds


def check(layout, ids, most):
    shown = layout.cells[:most]
    assert layout.ids.tolist() == list(ids)
    assert len(set(shown)) == len(shown)
    assert set(layout.cells) == set(shown)
    assert (layout.places.round() >= 0).all()
    assert (layout.places.round() < (layout.columns, layout.rows)).all()


@pytest.fixture(scope="module")
def deep():
    vectors, kinds = planted(1500)
    return lay_out(np.arange(1500), vectors, most=300), vectors, kinds


@pytest.mark.parametrize("count", [1, 2, 3, 5, 6, 40, 130])
@pytest.mark.parametrize("vector", [None, 0.25, 0.0])
def test_few_or_identical_images_get_cells(count, vector):
    vectors = planted(count)[0] if vector is None else np.full((count, 16), vector, np.float32)
    layout = lay_out(np.arange(count), vectors, most=50)
    check(layout, range(count), 50)
    assert layout.columns * (layout.rows - 1) < min(count, 50)
    assert np.bincount(layout.cells).max() <= 12
    check(lay_out(np.arange(count), vectors, layout, most=50), range(count), 50)


def test_neighbouring_cells_hold_images_of_one_kind(deep):
    layout, _, kinds = deep
    first, second = np.nonzero(cdist(layout.places[:300], layout.places[:300]) == 1)
    assert (kinds[first] == kinds[second]).mean() > 0.8


def test_other_images_hang_under_the_most_like_them(deep):
    layout, vectors, _ = deep
    hosts = cdist(vectors[300:], vectors[:300]).argmin(axis=1)
    assert (layout.cells[300:] == layout.cells[hosts]).mean() > 0.98


def test_the_same_images_give_the_same_grid(deep):
    layout, vectors, _ = deep
    assert np.array_equal(lay_out(np.arange(1500), vectors, most=300).places, layout.places)


def test_zooming_shows_hidden_images_near_where_they_were(deep):
    layout, region = deep[0], Region(3, 2, 8, 6)
    closer = zoom(layout, region, most=300)
    assert len(set(closer.cells)) == len(closer.ids) > 3 * 8 * 6
    for axis in (0, 1):
        assert spearmanr(layout.places[closer.ids, axis], closer.places[:, axis])[0] > 0.93


def test_zooming_where_nothing_is_hidden_only_magnifies():
    layout = lay_out(np.arange(60), planted(60)[0])
    closer = zoom(layout, Region(2, 1, 4, 3))
    assert (closer.columns, closer.rows) == (4, 3)
    assert np.array_equal(closer.places, layout.places[closer.ids] - (2, 1))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(*[st.floats(0, 1)] * 3), min_size=1, max_size=3))
def test_each_level_holds_just_the_images_of_its_region(deep, steps):
    layout = deep[0]
    for pick, across, down in steps:
        row, column = divmod(int(layout.cells[int(pick * (len(layout.ids) - 1))]), layout.columns)
        region = Region(column, row, 1 + int(20 * across), 1 + int(20 * down))
        inside = [
            image
            for image, cell in zip(layout.ids, layout.cells, strict=True)
            if 0 <= cell % layout.columns - column < region.columns
            and 0 <= cell // layout.columns - row < region.rows
        ]
        layout = zoom(layout, region, most=300)
        check(layout, inside, 300)


def test_a_new_round_keeps_the_picture(deep):
    earlier, vectors, _ = deep
    chance = np.random.default_rng(5)
    kept = chance.permutation(1500)[:1200]
    turn = np.linalg.qr(chance.normal(size=(16, 16)))[0]
    changed = unit(np.vstack([planted(60, seed=9)[0], vectors[kept]]) @ turn)
    changed += chance.normal(0, 0.02, changed.shape).astype(np.float32)
    later = lay_out(np.r_[2000:2060, kept], changed, earlier, most=300)
    moves = np.linalg.norm(later.places[60:] - earlier.places[kept], axis=1)
    assert np.median(moves) < 0.15 * earlier.columns


def test_mismatched_images_are_favoured_but_do_not_take_every_cell():
    mismatch = (np.arange(10_000) % 4 == 0).astype(np.float32)
    assert 0.45 < mismatch[precedence(mismatch)[:1000]].mean() < 0.65
