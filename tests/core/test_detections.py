import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.detections import Detections

rows = st.lists(
    st.tuples(st.tuples(*[st.integers(0, 99)] * 4), st.integers(0, 9), st.floats(0, 1, width=32)),
    max_size=6,
)


def build(some):
    return Detections.of(*([row[column] for row in some] for column in range(3)))


def rows_of(found):
    corners = map(tuple, found.boxes.tolist())
    return list(zip(corners, found.labels.tolist(), found.scores.tolist(), strict=True))


@given(st.lists(rows, max_size=4))
def test_joining_is_like_joining_lists(parts):
    joined = Detections.join([build(part) for part in parts])
    assert rows_of(joined) == [row for part in parts for row in part]
    assert (joined.boxes.dtype, joined.labels.dtype) == (np.float32, np.int64)


@given(rows)
def test_selecting_keeps_rows_together(some):
    found = build(some)
    assert rows_of(found[found.scores >= 0.5]) == [row for row in some if row[2] >= 0.5]
    assert rows_of(found[::-1]) == some[::-1]


@given(rows)
def test_scaling_and_rescoring_leave_the_original_alone(some):
    found = build(some)
    expected = [((2 * a, b / 2, 2 * c, d / 2), label, 1) for (a, b, c, d), label, _ in some]
    assert rows_of(found.scaled(2, 0.5).rescored(1)) == expected
    assert rows_of(found) == some


def test_arrays_must_line_up():
    with pytest.raises(ValueError, match="line up"):
        Detections.of([[0, 0, 1, 1]], [1, 2])
