from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from capsight import demo
from capsight.demo.cast import THEMES
from capsight.demo.staging import MOST_OVERLAP, arrange, paint


@given(st.sampled_from(THEMES), st.integers(0, 10**6))
def test_boxes_are_tight_inside_the_picture_and_barely_overlap(theme, seed):
    actors = arrange(theme, Random(seed))
    assert 2 <= sum(actor.figure.label is not None for actor in actors) <= 5
    covered = []
    for actor in actors:
        x0, y0, x1, y1 = actor.box
        layer = Image.new("RGBA", (640, 480))
        layer.paste(actor.sprite, (x0, y0))
        rows, columns = np.nonzero(np.asarray(layer)[..., 3] >= 32)
        assert (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) == actor.box
        covered.append(np.zeros((480, 640), bool))
        covered[-1][y0:y1, x0:x1] = True
    for first, second in combinations(covered, 2):
        assert (first & second).sum() <= MOST_OVERLAP * min(first.sum(), second.sum())


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
@pytest.mark.parametrize("seed", range(3))
def test_each_figure_is_painted_in_its_box_on_a_backdrop_without_holes(theme, seed):
    actors = arrange(theme, Random(seed))
    picture = paint(theme, actors, Random(seed))
    for actor in actors:
        sprite, shown = np.asarray(actor.sprite), np.asarray(picture.crop(actor.box))
        same = (shown == sprite[..., :3]).all(axis=2)
        assert same[sprite[..., 3] == 255].mean() > 0.7
    assert np.asarray(paint(theme, [], Random(seed))).sum(axis=2).min() > 60


def test_the_art_is_small_and_has_its_licence():
    art = Path(demo.__file__).parent / "art"
    assert "Microsoft Corporation" in (art / "LICENSE").read_text()
    assert sum(path.stat().st_size for path in art.iterdir()) < 10**6
