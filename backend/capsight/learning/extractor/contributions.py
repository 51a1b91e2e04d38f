"""Word contributions by added noise (Chen et al., section 5.2.3).

The contribution of word w to a label is the mean, over the captions c that hold w, of

    p(label | c) − E p(label | c with w's vector x replaced by x + ε),   ε Gaussian.

One more caption, with no change, enters each mean, so that a word seen once does not come first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from capsight.core.boxes import Floats
from capsight.learning.extractor.corpus import Corpus, run_starts
from capsight.learning.extractor.extractor import Extractor
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.table import FLOOR, Hits, WordTable

NOISE = 2.0
"""The noise's expected length. A word's vector has length 1."""
LEAST_CONTRIBUTION = 0.03
_DRAWS = 8


@dataclass(frozen=True)
class Contribution:
    word: str
    amount: float
    rule: Rule | None
    """The rule that added the word, if one did."""


def noisy_table(
    table: WordTable, vectors: Floats, logits_of: Callable[[Floats], Floats], seed: int
) -> WordTable:
    """The logit of each term's expected prediction under noise, where it has any to lose."""
    telling = table.lifts.indices[expit(table.lifts.data + FLOOR) > 2 * LEAST_CONTRIBUTION]
    rows, chance = np.unique(telling), np.random.default_rng(seed)
    clean, spread = vectors[rows], NOISE / vectors.shape[1] ** 0.5
    noises = (spread * chance.standard_normal(clean.shape, np.float32) for _ in range(_DRAWS))
    logits = np.full(table.lifts.shape, FLOOR, np.float32)
    logits[rows] = logit(sum(expit(logits_of(clean + noise)) for noise in noises) / _DRAWS)
    return WordTable.of(logits, table.agreement)


def contributions(
    extractor: Extractor, label: int, rules: Sequence[Rule], most: int
) -> list[Contribution]:
    """The largest first. A word that counts by its spelling alone says nothing once it is noisy."""
    corpus, terms = extractor.corpus, len(extractor.corpus.terms)
    hits = _in_telling_captions(corpus, extractor.table.hits(corpus, label, rules))
    words = np.where(hits.rules < 0, corpus.stream[hits.places], terms + hits.rules)
    noisy = np.full(terms + len(rules), FLOOR, np.float32)
    if extractor.noisy:
        noisy = extractor.noisy.column(label, len(noisy))

    # Only noise on a caption's strongest word can lower its maximum, and no further than the next.
    starts = run_starts(corpus.caption_of[hits.places])
    sizes = np.diff(starts, append=len(words))
    best = np.maximum.reduceat(hits.logits, starts)
    strongest = np.maximum.reduceat(np.where(hits.logits == best.repeat(sizes), words, -1), starts)
    others = np.where(words == strongest.repeat(sizes), FLOOR, hits.logits)
    left = np.maximum(np.maximum.reduceat(others, starts), noisy[strongest])
    lost = np.bincount(strongest, (expit(best) - expit(left)).clip(min=0), len(noisy))

    uses = np.bincount(words, minlength=len(noisy)).astype(float)
    uses[terms:] /= [max(len(corpus.names.terms(rule.phrase)), 1) for rule in rules]
    amounts = lost / (uses + 1)
    ranked = np.argsort(-amounts, kind="stable")[:most]
    return [
        Contribution(corpus.terms[word], float(amounts[word]), None)
        if word < terms
        else Contribution(rules[word - terms].phrase, float(amounts[word]), rules[word - terms])
        for word in ranked[amounts[ranked] >= LEAST_CONTRIBUTION].tolist()
    ]


def _in_telling_captions(corpus: Corpus, hits: Hits) -> Hits:
    """Most captions have only words too faint to lose `LEAST_CONTRIBUTION`."""
    captions, telling = corpus.caption_of[hits.places], np.zeros(len(corpus.image_of), dtype=bool)
    telling[captions[hits.logits >= logit(expit(FLOOR) + LEAST_CONTRIBUTION)]] = True
    kept = np.flatnonzero(telling[captions])
    return Hits(hits.places[kept], hits.logits[kept], hits.rules[kept])
