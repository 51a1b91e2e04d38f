import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.boxes import area, as_boxes, iou

boxes = st.lists(st.tuples(*[st.integers(0, 20)] * 4), max_size=5)


def pixels(box):
    return {(x, y) for x in range(box[0], box[2]) for y in range(box[1], box[3])}


@given(boxes, boxes)
def test_iou_equals_counting_pixels(first, second):
    counted = [
        len(pixels(a) & pixels(b)) / max(1, len(pixels(a) | pixels(b)))
        for a in first
        for b in second
    ]
    overlaps = iou(first, second)
    assert overlaps.shape == (len(first), len(second))
    assert overlaps.ravel().tolist() == pytest.approx(counted)


@given(boxes)
def test_area_equals_counting_pixels(some):
    assert area(as_boxes(some)).tolist() == [len(pixels(box)) for box in some]


@given(boxes, boxes, st.sampled_from([1 / 4096, 0.5, 512]))
def test_iou_is_the_same_in_any_unit(first, second, scale):
    scaled = iou(as_boxes(first) * scale, as_boxes(second) * scale)
    np.testing.assert_allclose(scaled, iou(first, second), atol=1e-6)
