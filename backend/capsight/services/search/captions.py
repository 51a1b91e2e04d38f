"""Search by caption text. A query is words and quoted phrases, and all must be in one caption."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, count, groupby

import numpy as np

from capsight.core.boxes import Ints
from capsight.core.errors import InputError
from capsight.learning.extractor.terms import Names
from capsight.services.annotations import captions_in_parts
from capsight.services.home import Home
from capsight.services.search.views import SearchText
from capsight.services.shelf import Shelf

MOST_WORDS = 40

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Japanese and Chinese put no spaces between words, so each sign counts as one."""
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_TERM = re.compile(r'["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+)')
_PLURALS = {
    "child": "children",
    "foot": "feet",
    "goose": "geese",
    "man": "men",
    "mouse": "mice",
    "person": "people",
    "tooth": "teeth",
    "woman": "women",
}
_BREAK = ""

Phrase = list[frozenset[str]]
"""For each of its places, the words that may stand there."""


class CaptionIndex:
    """All captions as one array of word numbers, so that a phrase costs one pass over it."""

    def __init__(self, captions: Mapping[int, Sequence[str]]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        numbers[_BREAK]  # It ends each caption, so that no phrase runs into the next.
        listed = ([*_words(text), _BREAK] for texts in captions.values() for text in texts)
        self._text = np.fromiter(map(numbers.__getitem__, chain.from_iterable(listed)), np.int32)
        self._numbers = dict(numbers)
        self._ends = np.flatnonzero(self._text == 0)
        sizes = [len(texts) for texts in captions.values()]
        self._image_ids = np.fromiter(captions, np.int64).repeat(sizes)

    def parse(self, query: str) -> list[Phrase]:
        terms = [_words(quoted or bare) for quoted, bare in _TERM.findall(query)]
        if sum(map(len, terms)) > MOST_WORDS:
            raise InputError(f"A search may have {MOST_WORDS} words. Leave some out.")
        return [[self._forms(word) for word in term] for term in terms if term]

    def find(self, phrases: Sequence[Phrase]) -> tuple[Ints, Ints]:
        """The ids of the images that match, ascending, and how many captions of each do."""
        matching = np.full(len(self._ends), bool(phrases))
        for first, *rest in phrases:
            places = np.flatnonzero(self._are(self._text, first))
            for forms in rest:
                places = places[self._are(self._text[places + 1], forms)] + 1
            holding = np.zeros_like(matching)
            holding[self._ends.searchsorted(places)] = True
            matching &= holding
        return np.unique(self._image_ids[matching], return_counts=True)

    def _are(self, text: np.ndarray, forms: frozenset[str]) -> np.ndarray:
        found = np.zeros(len(text), dtype=bool)
        for form in forms & self._numbers.keys():
            found |= text == self._numbers[form]
        return found

    def _forms(self, word: str) -> frozenset[str]:
        """The word in the singular and the plural. "As" is no plural of "a"."""
        if len(word) < 3:
            return frozenset([word])
        stem, own = word[: max(len(word) - 3, 2)], Names([word])
        regular = (
            other
            for other in self._numbers
            if other.startswith(stem) and 3 <= len(other) <= len(word) + 2
            if own.matching(other) or Names([other]).matching(word)
        )
        irregular = (form for pair in _PLURALS.items() if word in pair for form in pair)
        return frozenset([word, *regular, *irregular])


def marked(caption: str, phrases: Sequence[Phrase]) -> list[SearchText]:
    """The caption cut into stretches, or nothing if it lacks one of the phrases."""
    text = unicodedata.normalize("NFC", caption)
    spans, words = [word.span() for word in _WORD.finditer(text)], _words(text)
    lit = np.zeros(len(text), dtype=bool)
    for phrase in phrases:
        starts = [
            start
            for start in range(len(words) - len(phrase) + 1)
            if all(words[start + place] in forms for place, forms in enumerate(phrase))
        ]
        if not starts:
            return []
        for start in starts:
            lit[spans[start][0] : spans[start + len(phrase) - 1][1]] = True
    return [
        SearchText(text="".join(sign for sign, _ in stretch), marked=is_lit)
        for is_lit, stretch in groupby(zip(text, lit.tolist(), strict=True), lambda pair: pair[1])
    ]


_indexes: Shelf[CaptionIndex] = Shelf()


def caption_index(home: Home, project_id: int, imports_stamp: Hashable) -> CaptionIndex:
    """Call it outside any transaction."""

    def read() -> CaptionIndex:
        return CaptionIndex(captions_in_parts(home, project_id))

    return _indexes.get((home, project_id), imports_stamp, read)


def _words(text: str) -> list[str]:
    return list(map(str.casefold, _WORD.findall(unicodedata.normalize("NFC", text))))
