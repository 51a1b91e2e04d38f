"""What WordNet knows that word vectors miss: a boy is a person, and a poodle is a dog."""

import numpy as np

from capsight.analytics.wordnet.nouns import kinds_of, physical_noun
from capsight.core.boxes import Flags
from capsight.learning.extractor.corpus import Corpus


def kinds_in(corpus: Corpus) -> Flags:
    """(terms, labels): whether a term, in its commonest sense, is a kind of the label."""
    kinds = np.zeros((len(corpus.terms), len(corpus.names.spelled)), bool)
    for row, term in enumerate(corpus.terms):
        if physical_noun(term):
            for kind, sense in kinds_of(term).items():
                if sense == 0:
                    kinds[row, [*corpus.names.matching(kind)]] = True
    return kinds
