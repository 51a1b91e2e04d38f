"""Fitting the extractor, and keeping it only if cross-validation says it beats name matching."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from capsight.core.boxes import Flags
from capsight.core.progress import Progress, silent, tracked
from capsight.learning.extractor.contributions import noisy_table
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.extractor import Extractor, Gold
from capsight.learning.extractor.network import Network, Vocabulary, fit_network
from capsight.learning.extractor.vectors import word_vectors
from capsight.learning.settings import Settings

FOLDS = 5
LEAST_EXAMPLES = 10
LEAST_FOR_LAYERS = 2000
"""With fewer examples the dense layers gain nothing, and take most of the time."""


def fit_extractor(
    corpus: Corpus,
    gold: Gold,
    kinds: Flags,
    settings: Settings,
    cache: Path,
    progress: Progress = silent,
) -> Extractor:
    """Learn from the `gold` images. The table covers all of the corpus's terms.

    `kinds` (terms, labels) says where a dictionary calls a term a kind of a label.
    """
    baseline = Extractor.of_names(corpus, gold)
    examples = np.arange(len(gold.images))
    if len(examples) < LEAST_EXAMPLES:
        return baseline
    terms, names, seed = corpus.terms, corpus.names.spelled, settings.seed
    vectors = word_vectors([*terms, *names], settings.text_model, cache, progress)
    vocabulary = Vocabulary.of(corpus, vectors[: len(terms)], vectors[len(terms) :], kinds)

    def fit(chosen: Flags) -> Network:
        taught = corpus[gold.images[chosen]], gold.present[chosen], gold.known[chosen]
        return fit_network(vocabulary, *taught, seed, len(examples) >= LEAST_FOR_LAYERS)

    folds = tracked(range(FOLDS), "Learning labels from captions", progress)
    tried = replace(baseline, folds=[fit(examples % FOLDS != fold).table() for fold in folds])
    if tried.counts().macro_f1 < baseline.counts().macro_f1:
        return baseline
    network = fit(np.ones(len(examples), bool))
    table = network.table()
    noisy = noisy_table(table, vocabulary.vectors.numpy(), network.logits_of, seed)
    return replace(tried, table=table, learned=True, noisy=noisy)
