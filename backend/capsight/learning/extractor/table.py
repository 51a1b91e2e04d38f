"""A fitted extractor is a table of term × label logits, which NumPy alone can apply.

A caption's logit for a label is the maximum over its terms. An image's logit is the maximum over
its captions, moved up or down by the share of them that agree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from capsight.core.boxes import Floats
from capsight.learning.extractor.terms import Names

_SURE = 4.0


@dataclass(frozen=True)
class Extracted:
    score: float
    term: str


@dataclass(frozen=True, eq=False)
class WordTable:
    names: Names
    terms: Sequence[str]
    logits: Floats  # (terms, labels)
    agreement: float
    """What the logit gains from none of an image's captions giving a label to all of them."""

    @staticmethod
    def of_names(names: Names, terms: Sequence[str]) -> "WordTable":
        """The baseline: a label is given when a caption holds its name."""
        logits = np.full((len(terms), len(names.spelled)), -_SURE, dtype=np.float32)
        for row, term in enumerate(terms):
            logits[row, list(names.matching(term))] = _SURE
        return WordTable(names, terms, logits, 0.0)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def extract(self, captions: Sequence[str]) -> dict[int, Extracted]:
        """The labels that one image's captions give, each with the term that did most for it."""
        bags = [[self.rows[t] for t in self.names.terms(c) if t in self.rows] for c in captions]
        bags = [bag for bag in bags if bag]
        if not bags:
            return {}
        each = np.stack([self.logits[bag].max(axis=0) for bag in bags])  # (captions, labels)
        scores = expit(each.max(axis=0) + self.agreement * (expit(each).mean(axis=0) - 0.5))
        rows = np.concatenate(bags)
        return {
            label: Extracted(
                float(scores[label]), self.terms[rows[self.logits[rows, label].argmax()]]
            )
            for label in np.flatnonzero(scores > 0.5).tolist()
        }
