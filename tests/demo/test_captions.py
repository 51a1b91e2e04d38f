import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.demo import cast
from capsight.demo.captions import counted, describe


@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("apple", 1, "an apple"),
        ("red apple", 1, "a red apple"),
        ("woolly sheep", 2, "two woolly sheep"),
        ("puppy", 2, "two puppies"),
        ("city bus", 2, "two city buses"),
        ("ripe tomato", 2, "two ripe tomatoes"),
        ("slice of cake", 2, "two slices of cake"),
    ],
)
def test_articles_and_plurals(name, count, words):
    assert counted(name, count) == words


@given(st.sampled_from(cast.THEMES), st.integers(0, 10**6))
def test_captions_are_two_or_three_different_sentences(theme, seed):
    random = Random(seed)
    captions = describe(theme, random.choices(list(theme.cast), k=2), random)
    assert 2 <= len(set(captions)) == len(captions) <= 3
    for caption in captions:
        assert re.fullmatch(r"[A-Z][a-z]*(,? [a-z]+)+\.", caption)
        assert not re.search(r"\ba [aeiou]|\ban [^aeiou]|is two|are an? ", caption.lower())


@given(st.integers(0, 10**6))
def test_two_different_figures_of_one_label_get_its_plain_name(seed):
    text = " ".join(describe(cast.THEMES[2], [cast.RED_APPLE, cast.GREEN_APPLE], Random(seed)))
    assert text.count("apple") == text.lower().count("two apples")
