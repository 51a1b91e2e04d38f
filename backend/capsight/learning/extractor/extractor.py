"""A fitted extractor, with all that it takes to apply rules to it and score them, without torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsight.core.boxes import Flags, Floats, Ints
from capsight.evaluation.label_scores import LabelCounts
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.table import WordTable


@dataclass(frozen=True, eq=False)
class Gold:
    """The images of a corpus in which people found or ruled out labels."""

    images: Ints  # (G,)
    present: Flags  # (G, labels)
    known: Flags  # (G, labels)

    def counts(self, given: Flags) -> LabelCounts:
        return LabelCounts.of(given, self.present, self.known)


@dataclass(frozen=True, eq=False)
class Extractor:
    corpus: Corpus
    gold: Gold
    table: WordTable
    learned: bool
    """False when it is plain name matching."""
    folds: Sequence[WordTable]
    """Of n tables, number f was not fitted to the gold images f, f + n, and so on."""
    noisy: WordTable | None = None
    """The table with noise on every word's vector. None when the table is not made of vectors."""

    @staticmethod
    def of_names(corpus: Corpus, gold: Gold) -> "Extractor":
        table = WordTable.of_names(corpus)
        return Extractor(corpus, gold, table, False, [table])

    def unseen_logits(self, label: int, rules: Sequence[Rule] = ()) -> Floats:
        """For each gold image, what a table that was not fitted to it reads."""
        logits = np.zeros(len(self.gold.images), np.float32)
        for fold, (table, corpus) in enumerate(zip(self.folds, self._held, strict=True)):
            logits[fold :: len(self.folds)] = table.read(corpus, label, rules)
        return logits

    def counts(self, rules: Mapping[int, Sequence[Rule]] | None = None) -> LabelCounts:
        """Cross-validated, with each label's rules."""
        labels = range(self.gold.known.shape[1])
        logits = [self.unseen_logits(label, (rules or {}).get(label, ())) for label in labels]
        return self.gold.counts(np.stack(logits, axis=1) > 0)

    def name_counts(self) -> LabelCounts:
        """What name matching would score."""
        return Extractor.of_names(self.corpus, self.gold).counts()

    @cached_property
    def _held(self) -> list[Corpus]:
        folds = len(self.folds)
        return [self.corpus[self.gold.images[fold::folds]] for fold in range(folds)]
