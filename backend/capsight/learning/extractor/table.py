"""A fitted extractor is a table of term × label logits, which NumPy alone can apply.

A caption's logit for a label is the maximum over its terms. An image's logit is the maximum over
its captions, moved up or down by the share of them that agree. Nearly all logits are at the floor,
so reading a label costs only the places of the terms that say something about it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array
from scipy.special import expit

from capsight.core.boxes import Flags, Floats, Ints
from capsight.learning.extractor.corpus import Corpus, run_starts
from capsight.learning.extractor.rules import Rule, rulings

FLOOR = -4.0
"""The logit of a term that says nothing about a label."""
SURE = 4.0


@dataclass(frozen=True)
class Extracted:
    score: float
    term: str
    """The word or phrase that did most for it. Empty if only the image's detections gave it."""


@dataclass(frozen=True, eq=False)
class Hits:
    """The places that say something about one label, in order."""

    places: Ints
    logits: Floats
    rules: Ints
    """The rule that gave each logit, or -1."""


@dataclass(frozen=True, eq=False)
class WordTable:
    lifts: csc_array  # (terms, labels): how far each logit is above the floor
    agreement: float
    """What the logit gains from none of an image's captions giving a label to all of them."""

    @staticmethod
    def of(logits: Floats, agreement: float) -> "WordTable":
        return WordTable(csc_array(np.maximum(logits - FLOOR, 0).astype(np.float32)), agreement)

    @staticmethod
    def of_names(corpus: Corpus) -> "WordTable":
        """The baseline: a label is given when a caption holds its name."""
        names = corpus.names
        pairs = [(row, label) for row, t in enumerate(corpus.terms) for label in names.matching(t)]
        lifts = np.full(len(pairs), SURE - FLOOR, np.float32)
        where = tuple(np.array(pairs, np.int32).reshape(-1, 2).T)
        return WordTable(csc_array((lifts, where), (len(corpus.terms), len(names.spelled))), 0.0)

    def column(self, label: int, terms: int) -> Floats:
        """One label's logits for a number of terms. Those past the table's own are at the floor."""
        own = slice(*self.lifts.indptr[label : label + 2])
        logits = np.full(terms, FLOOR, np.float32)
        logits[self.lifts.indices[own]] += self.lifts.data[own]
        return logits

    def hits(self, corpus: Corpus, label: int, rules: Sequence[Rule] = ()) -> Hits:
        column = self.column(label, len(corpus.terms))
        places = corpus.places_of(np.flatnonzero(column > FLOOR))
        logits, causes = column[corpus.stream[places]], np.broadcast_to(-1, len(places))
        if not rules:
            return Hits(places, logits, causes)
        ruled, deciding = rulings(corpus, rules)
        free = ~np.isin(places, ruled)
        meant = np.array([rule.means for rule in rules])[deciding]
        sure = np.full(meant.sum(), max(SURE, self.agreement), np.float32)
        places = np.concatenate([places[free], ruled[meant]])
        order = np.argsort(places, kind="stable")
        return Hits(
            places[order],
            np.concatenate([logits[free], sure])[order],
            np.concatenate([causes[free], deciding[meant]])[order],
        )

    def image_logits(self, corpus: Corpus, hits: Hits) -> Floats:
        """(images,). An image is given the label where this is above 0."""
        captions = corpus.caption_of[hits.places]
        starts = run_starts(captions)
        each = np.maximum.reduceat(hits.logits, starts)
        images = corpus.image_of[captions[starts]]
        starts = run_starts(images)
        hit = images[starts]
        counts = corpus.image_starts[hit + 1] - corpus.image_starts[hit]
        share = expit(FLOOR) + np.add.reduceat(expit(each) - expit(FLOOR), starts) / counts
        logits = np.full(len(corpus), FLOOR + self.agreement * (expit(FLOOR) - 0.5), np.float32)
        logits[hit] = np.maximum.reduceat(each, starts) + self.agreement * (share - 0.5)
        return logits

    def read(self, corpus: Corpus, label: int, rules: Sequence[Rule] = ()) -> Floats:
        return self.image_logits(corpus, self.hits(corpus, label, rules))

    def given(self, corpus: Corpus) -> Flags:
        """(images, labels), without rules."""
        labels = range(self.lifts.shape[1])
        return np.stack([self.read(corpus, label) > 0 for label in labels], axis=1)

    def extract(
        self, corpus: Corpus, label: int, rules: Sequence[Rule] = ()
    ) -> dict[int, Extracted]:
        """The images whose captions give a label."""
        hits = self.hits(corpus, label, rules)
        scores = expit(self.image_logits(corpus, hits))
        images = corpus.images_at(hits.places)
        wanted = np.flatnonzero(scores[images] > 0.5)
        order = wanted[np.lexsort((-hits.logits[wanted], images[wanted]))]
        best = order[run_starts(images[order])]
        causes = zip(hits.places[best].tolist(), hits.rules[best].tolist(), strict=True)
        terms = [
            corpus.terms[corpus.stream[place]] if rule < 0 else _spelled(corpus, place, rules[rule])
            for place, rule in causes
        ]
        return {
            image: Extracted(float(scores[image]), term)
            for image, term in zip(images[best].tolist(), terms, strict=True)
        }


def _spelled(corpus: Corpus, place: int, rule: Rule) -> str:
    """The rule's phrase as the caption has it, which may be in the plural."""
    rows = corpus.stream[place : place + len(corpus.names.terms(rule.phrase))]
    spelled = " ".join(corpus.terms[row] for row in rows)
    return spelled if spelled in rule.forms else rule.phrase
