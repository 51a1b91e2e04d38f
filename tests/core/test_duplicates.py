import io

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.core import duplicates
from capsight.core.duplicates import SIDE, fingerprint, near_duplicates
from tests.samples import picture


def print_of(image):
    return fingerprint(np.asarray(image.resize((SIDE, SIDE), PIL.Image.Resampling.BILINEAR)))


def pairs(first, second):
    return list(zip(*near_duplicates(first, second), strict=True))


def compressed(image, quality):
    content = io.BytesIO()
    image.save(content, "JPEG", quality=quality)
    return PIL.Image.open(content)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(120, 400), st.integers(120, 400), st.integers(30, 95))
def test_a_resized_and_compressed_copy_is_paired(seed, width, height, quality):
    original = picture(seed, (320, 240))
    copy = compressed(original.resize((width, height)), quality)
    assert pairs([print_of(original)], [print_of(picture("other")), print_of(copy)]) == [(0, 1)]


def test_scenes_on_one_background_are_told_apart():
    chance, scenes = np.random.default_rng(0), []
    for _ in range(40):
        scene = picture("background", (320, 240))
        for x, y in chance.integers(0, 210, (2, 2)).tolist():
            PIL.ImageDraw.Draw(scene).ellipse((x, y, x + 30, y + 30), "red")
        scenes.append(print_of(scene))
    assert pairs(scenes, scenes) == [(n, n) for n in range(40)]


def test_flat_images_pair_only_with_their_own_colour():
    flat = [PIL.Image.new("RGB", (99, 77), colour) for colour in ("white", "black", "teal")]
    copies = [print_of(compressed(image, 50)) for image in flat]
    assert pairs([print_of(image) for image in flat], copies) == [(0, 0), (1, 1), (2, 2)]


@given(st.lists(st.integers(0, 5), max_size=9), st.lists(st.integers(0, 5), max_size=9))
def test_every_pair_is_found_across_chunks(first, second):
    prints = [print_of(picture(seed)) for seed in range(6)]
    expected = [(i, j) for i, a in enumerate(first) for j, b in enumerate(second) if a == b]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duplicates, "_PAIRS_AT_ONCE", 10)
        assert pairs([prints[n] for n in first], [prints[n] for n in second]) == expected
