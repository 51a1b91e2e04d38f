"""What names each row: the distinctive words of its captions, or else its labels."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from capsight.analytics.distinctive import distinctive_terms
from capsight.analytics.wordnet.nouns import noun, physical_noun
from capsight.core.boxes import Ints
from capsight.learning.extractor.terms import Names
from capsight.services.rounds.snapshot import Snapshot
from capsight.services.workbench.analysis import Pairs

_SAMPLE = 200


def row_terms(
    snapshot: Snapshot, image_ids: Ints, rows: Sequence[Ints], pairs: Pairs
) -> list[list[str | int]]:
    """`rows` holds positions in `image_ids`. A label is given by its id, since names change."""
    names = Names(snapshot.names)
    captions = {item.image.id: item.captions for item in snapshot.items}

    @cache
    def term_of(word: str) -> str | int:
        singular = noun(word) or word
        labels = names.matching(word) or names.matching(singular)
        return snapshot.label_ids[min(labels)] if labels else singular

    def terms(position: int) -> set[str | int]:
        if texts := captions.get(int(image_ids[position])):
            words = {word for text in texts for word in names.terms(text)}
            return {term_of(word) for word in words - ENGLISH_STOP_WORDS}
        start, end = pairs.images.searchsorted([position, position + 1])
        return set(pairs.labels[start:end].tolist())

    def merit(term: str | int) -> float:
        """Things say most. Other words are left to name rows in other languages."""
        if isinstance(term, int) or physical_noun(term):
            return 1.0
        return 0.8 if noun(term) else 0.3

    spelled = dict(zip(snapshot.label_ids, names.spelled, strict=True))
    chance = np.random.default_rng(0)
    samples = [[terms(at) for at in chance.permutation(row)[:_SAMPLE]] for row in rows]
    return distinctive_terms(
        samples,
        [len(row) for row in rows],
        merit,
        lambda term: term if isinstance(term, str) else spelled.get(term, ""),
    )
