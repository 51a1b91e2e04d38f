import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.learning.extractor.selection import Captioned, fit_extractor
from capsight.learning.extractor.terms import Names, words

NAMES = ["ball", "crate", "leaf"]
EVERY = frozenset(range(3))


@pytest.mark.parametrize(
    ("caption", "labels"),
    [
        ("Two HOT DOGS.", {1}),
        ("A dog's hot-dog", {0, 1}),
        ("knives, puppies and buses", {2, 3, 4}),
        ("a traffic light; one ski", {5, 6}),
        ("dogma in business", set()),
    ],
)
def test_name_matching(caption, labels):
    names = Names(["dog", "hot dog", "knife", "puppy", "Bus", "traffic_light", "skis"])
    assert set().union(*map(names.matching, names.terms(caption))) == labels


@given(st.lists(st.text("ab _", max_size=5), max_size=4), st.text("ab ,.") | st.text())
def test_terms_keep_every_word_in_order(names, caption):
    assert " ".join(Names(names).terms(caption)) == " ".join(words(caption))


def images(count, spell, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        present = frozenset(chance.sample(range(3), chance.randint(1, 2)))
        text = " and ".join(f"a {spell(chance, NAMES[label])}" for label in present)
        yield Captioned([text, "the floor"], present, EVERY - present)


def test_it_learns_a_synonym_that_name_matching_misses(tiny, tmp_path):
    def spell(chance, name):
        return chance.choice(["ball", "sphere"]) if name == "ball" else name

    fitted = fit_extractor([*images(150, spell)], NAMES, tiny["text_model"], tmp_path)
    assert fitted.learned
    assert fitted.counts.macro_f1 > 98 > fitted.name_counts.macro_f1
    read = fitted.table.extract(["A sphere on the leaf", "words it never saw", ""])
    assert {label: found.term for label, found in read.items()} == {0: "sphere", 2: "leaf"}


@pytest.mark.parametrize("count", [0, 3, 12, 40])
def test_it_is_never_worse_than_name_matching(tiny, tmp_path, count):
    def spell(chance, name):
        return chance.choice([name, name, "photo", chance.choice(NAMES)])

    taught = [*images(count, spell), Captioned(["a ball", "..."]), Captioned(["?"], EVERY)]
    fitted = fit_extractor(taught, NAMES, tiny["text_model"], tmp_path)
    assert fitted.counts.macro_f1 >= fitted.name_counts.macro_f1
    assert 0 in fitted.table.extract(["a ball", "the floor", "a photo"])
