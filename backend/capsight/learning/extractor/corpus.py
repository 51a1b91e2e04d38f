"""The captions of many images as one array of terms, with an index from terms to their places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from capsight.core.boxes import Flags, Ints
from capsight.learning.extractor.terms import Names

_COMMONPLACE = 0.07


@dataclass(frozen=True, eq=False)
class Corpus:
    """A place is a position in `stream`. A caption without words is left out."""

    names: Names
    terms: Sequence[str]
    stream: Ints  # (places,): the row in `terms` of each term of each caption
    caption_starts: Ints  # (captions + 1,): into `stream`
    image_starts: Ints  # (images + 1,): into the captions

    @staticmethod
    def of(
        names: Names, images: Sequence[Sequence[str]], terms: Sequence[str] | None = None
    ) -> "Corpus":
        """Given `terms` keep their rows, and new ones follow them."""
        split = [[bag for bag in map(names.terms, captions) if bag] for captions in images]
        bags = [bag for image in split for bag in image]
        flat = [term for bag in bags for term in bag]
        terms = [*(terms or ()), *sorted(set(flat).difference(terms or ()))]
        rows = {term: row for row, term in enumerate(terms)}
        stream: NDArray[Any] = np.fromiter(map(rows.__getitem__, flat), np.int32, len(flat))
        return Corpus(names, terms, stream, _starts([*map(len, bags)]), _starts([*map(len, split)]))

    def __len__(self) -> int:
        return len(self.image_starts) - 1

    def __getitem__(self, images: Ints) -> "Corpus":
        """The captions of some images, with the same terms."""
        captions, image_starts = spans(self.image_starts, images)
        places, caption_starts = spans(self.caption_starts, captions)
        return replace(
            self,
            stream=self.stream[places],
            caption_starts=caption_starts,
            image_starts=image_starts,
        )

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    @cached_property
    def caption_of(self) -> Ints:
        """(places,)"""
        return _owners(self.caption_starts)

    @cached_property
    def image_of(self) -> Ints:
        """(captions,)"""
        return _owners(self.image_starts)

    @cached_property
    def uses(self) -> Ints:
        """(terms,)"""
        uses: Ints = np.diff(self._index.indptr)
        return uses

    @cached_property
    def commonplace(self) -> Flags:
        """(terms,): those of many captions, as "a" and "with" are."""
        return self.uses > _COMMONPLACE * len(self.image_of)

    def places_of(self, rows: Ints) -> Ints:
        """Where any of these terms stands, in order."""
        index = self._index
        own = [index.indices[index.indptr[row] : index.indptr[row + 1]] for row in rows.tolist()]
        places: Ints = np.concatenate([index.indices[:0], *own])
        if len(own) > 1:  # One term's are stored in order.
            places.sort()
        return places

    def find(self, phrase: str) -> Ints:
        """The places (occurrences, terms) of a word or phrase, within single captions."""
        rows = [self.rows.get(term, -1) for term in self.names.terms(phrase)]
        if min(rows, default=-1) < 0:
            return np.empty((0, max(len(rows), 1)), np.int64)
        if len(rows) == 1:
            return self.places_of(np.array(rows)).astype(np.int64)[:, None]
        rarest = int(self.uses[rows].argmin())
        starts = self.places_of(np.array([rows[rarest]])) - rarest
        starts = starts[(starts >= 0) & (starts + len(rows) <= len(self.stream))]
        places = starts[:, None] + np.arange(len(rows))
        whole = self.caption_of[places[:, 0]] == self.caption_of[places[:, -1]]
        found: Ints = places[whole & (self.stream[places] == rows).all(axis=1)]
        return found

    def images_at(self, places: Ints) -> Ints:
        return self.image_of[self.caption_of[places]]

    @cached_property
    def _index(self) -> csc_array:
        count = len(self.stream)
        each = (np.ones(count, bool), self.stream, np.arange(count + 1, dtype=np.int32))
        return csr_array(each, shape=(count, len(self.terms))).tocsc()


def spans(starts: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The members of some of the groups that `starts` delimits, and those groups' new starts."""
    sizes = starts[groups + 1] - starts[groups]
    new = _starts(sizes)
    return np.arange(new[-1]) + np.repeat(starts[groups] - new[:-1], sizes), new


def run_starts(ascending: Ints) -> Ints:
    """Where each run of equal numbers begins."""
    begins = np.ones(len(ascending), dtype=bool)
    np.not_equal(ascending[1:], ascending[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def _starts(sizes: Sequence[int] | Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def _owners(starts: Ints) -> Ints:
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
