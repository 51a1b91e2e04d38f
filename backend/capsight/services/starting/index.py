"""All captions of a project as one array of terms, in which a label's mentions are found quickly.

A term is a word, with plural nouns made singular, or a compound noun of two words.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from scipy.sparse import coo_array, csr_array

from capsight.analytics.wordnet.nouns import kinds_of, noun, physical_noun
from capsight.core.boxes import Flags, Floats, Ints
from capsight.learning.extractor.terms import words

END = 0
"""The term that follows each caption."""
LEAST_PAIRS = 3
BOUND = 0.5
"""A noun that stands before one other in this share of its uses makes a compound with it."""

NAMED, AKIN, HEAD = 0.7, 0.4, 0.15
"""The chance that a label is there, given one caption with its name; with a kind of it
("woman" for person); or with only the last word of its name, or a kind of that."""


class CaptionIndex:
    def __init__(self, captions: Sequence[Sequence[str]]) -> None:
        """`captions` are those of each image."""
        self.images = len(captions)
        self.image_of_caption = np.repeat(np.arange(self.images), [*map(len, captions)])
        numbers: dict[str, int] = defaultdict(count().__next__)
        spelled = (word for own in captions for text in own for word in ("", *words(text)))
        written = np.fromiter(map(numbers.__getitem__, spelled), np.int32)
        self.ids: dict[str, int] = {"": END}
        folded = [self.ids.setdefault(singular(word), len(self.ids)) for word in numbers]
        inflected = np.array([singular(word) != word for word in numbers], dtype=bool)[written]
        self.tokens, kept = self._compounded(np.array(folded, np.int32)[written], inflected)
        self.plural: Flags = inflected[kept]
        self.terms = list(self.ids)
        self.caption_of_token = np.cumsum(self.tokens == END, dtype=np.int32) - 1
        self._order = np.argsort(self.tokens, kind="stable").astype(np.int32)
        self._starts = np.r_[0, np.bincount(self.tokens, minlength=len(self.terms)).cumsum()]

    @cached_property
    def presence(self) -> csr_array:
        """(images, terms): 1 where a caption of the image has the term."""
        places = (self.image_of_caption[self.caption_of_token], self.tokens)
        found = coo_array((self.tokens != END, places), shape=(self.images, len(self.terms)))
        return csr_array(found.tocsr(), dtype=np.float32)

    @cached_property
    def kinds(self) -> dict[str, list[int]]:
        """The terms that, in their commonest sense, are each kind of thing."""
        kinds = defaultdict(list)
        for number, term in enumerate(self.terms):
            for kind in first_kinds(term) if is_thing(term) else ():
                kinds[kind].append(number)
        return dict(kinds)

    def images_with(self, terms: Sequence[int]) -> int:
        found = np.concatenate([np.empty(0, np.int32), *map(self._places, terms)])
        return len(np.unique(self.image_of_caption[self.caption_of_token[found]]))

    def chances(self, names: Sequence[str]) -> Floats:
        """For each image, that it shows the label which has these names. Captions vote apart."""
        missed = np.ones(len(self.image_of_caption), np.float32)

        def vote(places: Ints, chance: float) -> None:
            captions = self.caption_of_token[places]
            missed[captions] = np.minimum(missed[captions], 1 - chance)

        for name in names:
            parts = [singular(word) for word in words(name)]
            whole = " ".join(parts)
            for spelling in (parts, [whole], ["".join(parts)]):
                vote(self._phrase(spelling), NAMED)
            vote(self._phrase(parts[-1:]), HEAD)
            for kind, chance in ((whole, AKIN), ("".join(parts[-1:]), HEAD)):
                for term in self.kinds.get(kind, ()):
                    vote(self._places(term), chance)
        voted = np.flatnonzero(missed < 1)
        unseen = np.ones(self.images, np.float32)
        np.multiply.at(unseen, self.image_of_caption[voted], missed[voted])
        return 1 - unseen

    def _places(self, term: int) -> Ints:
        return self._order[self._starts[term] : self._starts[term + 1]].astype(np.int64)

    def _phrase(self, terms: Sequence[str]) -> Ints:
        if not terms or not all(self.ids.get(term) for term in terms):
            return np.empty(0, np.int64)
        places = self._places(self.ids[terms[0]])
        for step, term in enumerate(terms[1:], 1):
            places = places[self.tokens.take(places + step, mode="clip") == self.ids[term]]
        return places

    def _compounded(self, tokens: np.ndarray, plural: Flags) -> tuple[np.ndarray, Flags]:
        """The tokens with each compound as one, in its second word's place; and which were kept."""
        terms, size = list(self.ids), len(self.ids)
        uses = np.bincount(tokens, minlength=size)
        heads = np.array([bool(term and kinds_of(term)) for term in terms])
        starts = np.flatnonzero(heads[tokens[1:]] & (tokens[:-1] != END) & ~plural[:-1])
        pairs, which, counts = np.unique(
            tokens[starts].astype(np.int64) * size + tokens[starts + 1],
            return_inverse=True,
            return_counts=True,
        )
        compounds = np.zeros(len(pairs), np.int32)
        for number, (pair, times) in enumerate(zip(pairs.tolist(), counts.tolist(), strict=True)):
            first, second = divmod(pair, size)
            both = f"{terms[first]} {terms[second]}"
            bound = times >= max(LEAST_PAIRS, BOUND * uses[first]) and noun(terms[first])
            if bound or physical_noun(both):
                compounds[number] = self.ids.setdefault(both, len(self.ids))
        joined = compounds[which] != END
        starts, compounds = starts[joined], compounds[which][joined]
        apart = ~np.isin(starts + 1, starts)  # Of two that share a word, the later has the head.
        tokens[starts[apart] + 1] = compounds[apart]
        kept = np.ones(len(tokens), dtype=bool)
        kept[starts[apart]] = False
        return tokens[kept], kept


def singular(word: str) -> str:
    return "person" if word == "people" else noun(word) or word


def is_thing(term: str) -> bool:
    return bool(physical_noun(term) or (" " in term and kinds_of(term)))


def first_kinds(term: str) -> set[str]:
    """What a thing is a kind of in its commonest sense."""
    return {kind for kind, rank in kinds_of(term).items() if rank == 0}
