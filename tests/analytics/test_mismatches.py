import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from capsight.analytics.mismatches import disagreements
from capsight.core.detections import Detections
from capsight.core.words import MismatchKind

LABEL = st.integers(0, 4)


@given(st.sets(LABEL), st.lists(st.tuples(LABEL, st.floats(0, 1, width=32))))
def test_mismatches_are_the_labels_on_one_side_only(captioned, detected):
    labels, scores = [label for label, _ in detected], [score for _, score in detected]
    found = Detections.of([[0, 0, 1, 1]] * len(detected), labels, scores)
    confident = {label for label, score in detected if score >= 0.5}
    result = disagreements(dict.fromkeys(captioned, 0.9), found, np.full(5, 0.8))
    kinds = dict.fromkeys(captioned - confident, MismatchKind.NOT_DETECTED)
    kinds |= dict.fromkeys(confident - captioned, MismatchKind.NOT_CAPTIONED)
    assert {one.label: one.kind for one in result} == kinds
    assert all(0 < one.severity <= 1 for one in result)


def test_a_label_that_captions_tend_to_omit_matters_less():
    found = Detections.of([[0, 0, 1, 1]] * 2, [0, 1], 0.9)
    cup, giraffe = disagreements({}, found, np.array([0.1, 0.95]))
    assert cup.severity < giraffe.severity
