import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.boxes import as_boxes
from capsight.learning.views import View


@given(st.binary(min_size=32, max_size=32), st.integers(0, 15))
def test_boxes_follow_their_pixels(digest, number):
    image = PIL.Image.new("RGB", (300, 200))
    image.paste((0, 255, 0), (90, 70, 180, 150))
    view = View.numbered(digest.hex(), number)
    pixels = np.asarray(view.render(image, 100)).astype(int)
    rows, columns = np.nonzero(pixels[..., 1] - pixels[..., 0] > 50)
    (box,), _ = view.place(as_boxes([0.3, 0.35, 0.6, 0.75]))
    drawn = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
    assert 100 * box == pytest.approx(drawn, abs=2)


def test_an_object_that_is_mostly_cut_off_is_not_taught():
    boxes = as_boxes([[0.1, 0, 0.6, 1], [0.45, 0, 0.9, 1], [0.7, 0, 0.9, 1]])
    assert View(width=0.5).place(boxes)[1].tolist() == [True, False, False]
