import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_score, recall_score

from capsight.evaluation.label_scores import LabelCounts


@given(st.integers(0, 2**32 - 1))
def test_macro_f1_is_that_of_scikit_learns_averages(seed):
    said, present = np.random.default_rng(seed).random((2, 30, 5)) < 0.4
    options = {"average": "macro", "zero_division": 0, "labels": np.flatnonzero(present.any(0))}
    precision, recall = (f(present, said, **options) for f in (precision_score, recall_score))
    ours = LabelCounts.of(said, present, np.ones_like(said)).macro_f1
    assert ours == pytest.approx(200 * precision * recall / (precision + recall))


def test_unknown_entries_do_not_count():
    said, present = np.array([[True], [True]]), np.array([[True], [False]])
    assert LabelCounts.of(said, present, np.array([[True], [False]])).macro_f1 == 100
