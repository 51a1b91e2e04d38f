import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.boxes import iou
from capsight.learning.tight_boxes import RELATED, tight_box

SIDE = 40


def mask(*patches):
    logits = np.full((SIDE, SIDE), -5, dtype=np.float32)
    for x0, y0, x1, y1 in patches:
        logits[y0:y1, x0:x1] = 5
    return logits


def choose(masks, qualities, prompt):
    found = tight_box(np.stack(masks), np.array(qualities), [value / SIDE for value in prompt])
    return found and pytest.approx([value * SIDE for value in found], abs=1e-3)


def test_specks_are_ignored_but_the_parts_of_a_half_hidden_object_are_not():
    patches = [(5, 5, 15, 20), (18, 5, 24, 20), (37, 37, 39, 39)]
    assert choose([mask(*patches)], [0.9], (10, 10)) == [5, 5, 24, 20]


def test_an_edge_lies_where_the_logits_cross_zero():
    centres = np.arange(SIDE) + 0.5
    disc = 7.3 - np.hypot(centres - 20.5, centres[:, None] - 12.5)
    assert choose([disc], [1], (20, 12)) == [13.2, 5.2, 27.8, 19.8]


def test_a_click_takes_the_whole_over_a_part_unless_the_whole_is_doubtful():
    masks = [mask((8, 8, 12, 12)), mask((5, 5, 20, 30)), mask((0, 0, 40, 40))]
    assert choose(masks, [0.9, 0.8, 0.2], (10, 10)) == [5, 5, 20, 30]
    assert choose(masks, [0.9, 0.3, 0.2], (10, 10)) == [8, 8, 12, 12]
    assert choose([mask()], [0.9], (0, 0)) is None


def test_a_box_takes_the_mask_that_fits_it_or_none():
    masks = [mask((8, 8, 12, 12)), mask((5, 5, 20, 30))]
    assert choose(masks, [0.99, 0.6], (3, 3, 22, 33)) == [5, 5, 20, 30]
    assert choose(masks, [0.99, 0.6], (25, 25, 40, 40)) is None


spans = st.lists(st.integers(0, SIDE), min_size=2, max_size=2, unique=True).map(sorted)
boxes = st.builds(lambda xs, ys: (xs[0], ys[0], xs[1], ys[1]), spans, spans)


@given(st.lists(st.lists(boxes, max_size=3), min_size=3, max_size=3), boxes)
def test_an_answer_always_bears_on_its_prompt(patches, rough):
    masks, qualities = np.stack([mask(*some) for some in patches]), np.array([0.9, 0.5, 0.0])
    rough = np.array(rough) / SIDE
    if found := tight_box(masks, qualities, rough.tolist()):
        assert iou(found, rough).item() >= RELATED
    if found := tight_box(masks, qualities, rough[:2].tolist()):
        assert (np.array(found[:2]) - 1.01 / SIDE <= rough[:2]).all()
        assert (np.array(found[2:]) + 1.01 / SIDE >= rough[:2]).all()
