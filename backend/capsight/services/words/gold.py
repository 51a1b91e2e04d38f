"""Which of people's labels the extractor learns from and is scored on."""

from collections.abc import Sequence

import numpy as np

from capsight.core.annotations import Annotation
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.extractor import Gold


def gold_of(corpus: Corpus, said: Sequence[Annotation | None], label_ids: Sequence[int]) -> Gold:
    """Only complete labels count: people answer mismatches, which are no fair sample."""
    worded = np.diff(corpus.image_starts) > 0
    gold = {row: one for row, one in enumerate(said) if one and one.complete and worded[row]}
    shape = (len(gold), len(label_ids))
    known = np.array([[id_ in one.complete for id_ in label_ids] for one in gold.values()], bool)
    present = np.array([[id_ in one.present for id_ in label_ids] for one in gold.values()], bool)
    return Gold(np.array([*gold], np.int64), (present & known).reshape(shape), known.reshape(shape))
