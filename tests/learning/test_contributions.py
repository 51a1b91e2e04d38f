from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.learning.extractor import contributions
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.extractor import Extractor, Gold
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.table import WordTable
from capsight.learning.extractor.terms import Names


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from([[], [Rule("w1", False), Rule("w2", True)]]))
def test_leaving_out_faint_captions_changes_no_contribution(seed, rules):
    chance = np.random.default_rng(seed)
    captions = [[" ".join(f"w{n}" for n in chance.integers(20, size=3))] for _ in range(80)]
    corpus = Corpus.of(Names(["dog"]), captions)
    table = WordTable.of(chance.normal(-3.5, 2, (len(corpus.terms), 1)), 1.0)
    nobody = Gold(np.zeros(0, int), np.zeros((0, 1), bool), np.zeros((0, 1), bool))
    extractor = Extractor(corpus, nobody, table, True, [])
    fast = contributions.contributions(extractor, 0, rules, 20)
    with patch.object(contributions, "_in_telling_captions", lambda corpus, hits: hits):
        assert fast == contributions.contributions(extractor, 0, rules, 20)
    rows = np.array([5, 0, 3])
    assert corpus.places_of(rows).tolist() == np.flatnonzero(np.isin(corpus.stream, rows)).tolist()
