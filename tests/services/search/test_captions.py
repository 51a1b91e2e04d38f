import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.errors import InputError
from capsight.services.search.captions import CaptionIndex, marked

CAPTIONS = {
    1: ["Two DOGS and a puppy.", "A hot day"],
    2: ["A hot dog, with care.", "Hot-dogs on a plate"],
    3: ["😀 Puppies in a car", "Women with knives as tools"],
    4: ["一只小狗在草地上", "Die Straße, 100% <b>cafe\u0301</b>"],
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dog", {1: 1, 2: 2}),
        ("hot dog", {2: 2}),
        ('"dog hot"', {}),
        ("“hot dogs”", {2: 2}),
        ('"puppy a hot', {}),
        ("puppy", {1: 1, 3: 1}),
        ("puppies", {1: 1, 3: 1}),
        ("cars", {3: 1}),
        ("woman knife", {3: 1}),
        ("as", {3: 1}),
        ("小狗", {4: 1}),
        ("狗小", {}),
        ("STRASSE café", {4: 1}),
        ("%", {}),
        ("d.g", {}),
        ("' OR 1=1 --", {}),
    ],
)
def test_queries(query, expected):
    index = CaptionIndex(CAPTIONS)
    assert dict(zip(*index.find(index.parse(query)), strict=True)) == expected


def test_matches_are_marked_in_the_captions_own_spelling():
    phrases = CaptionIndex(CAPTIONS).parse('plates "HOT dog"')
    stretches = [(part.text, part.marked) for part in marked("😀 Hot-dogs on a plate!", phrases)]
    assert stretches == [
        *(("😀 ", False), ("Hot-dogs", True), (" on a ", False), ("plate", True), ("!", False))
    ]
    assert marked("A hot dog", phrases) == []


def test_no_captions_and_too_many_words():
    index = CaptionIndex({})
    assert len(index.find(index.parse("dog"))[0]) == 0
    with pytest.raises(InputError, match="40 words"):
        index.parse("a " * 41)


texts = st.lists(st.sampled_from(["red", "Red", "ball", "on", "kite,"]), max_size=6).map(" ".join)


@given(st.lists(texts, max_size=8), st.lists(texts.filter(bool), min_size=1, max_size=2))
def test_it_agrees_with_sqlites_full_text_search(captions, phrases):
    query = " ".join(f'"{" ".join(phrase.split()[:2])}"' for phrase in phrases)
    store = sqlite3.connect(":memory:")
    store.execute("CREATE VIRTUAL TABLE captions USING fts5(text)")
    store.executemany("INSERT INTO captions(rowid, text) VALUES (?, ?)", enumerate(captions))
    expected = [row for (row,) in store.execute("SELECT rowid FROM captions(?)", [query])]
    store.close()
    index = CaptionIndex({number: [text] for number, text in enumerate(captions)})
    parsed = index.parse(query)
    assert index.find(parsed)[0].tolist() == expected
    assert [number for number, text in enumerate(captions) if marked(text, parsed)] == expected
