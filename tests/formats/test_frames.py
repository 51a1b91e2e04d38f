import PIL.Image
import PIL.ImageOps
import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.formats.frames import place_boxes
from capsight.formats.listing import ListedBox, ListedImage, Notes


def place(box, declared, size=(80, 60), orientation=1):
    notes = Notes()
    listed = ListedImage("a.jpg", *declared, [ListedBox("cat", box)])
    placed = place_boxes(listed, size, orientation, notes)
    return placed and placed[0].box, " ".join(notes.about)


@given(st.integers(5, 8), st.tuples(*[st.integers(1, 25)] * 4))
def test_a_box_drawn_before_rotation_follows_its_pixels(orientation, numbers):
    x, y, width, height = numbers
    stored = PIL.Image.new("L", (60, 80))
    stored.paste(255, box := (x, y, x + width, y + height))
    stored.getexif()[0x0112] = orientation
    assert place(box, (60, 80), orientation=orientation)[0] == (
        PIL.ImageOps.exif_transpose(stored).getbbox()
    )


@pytest.mark.parametrize("declared", [(80, 60), (0, 0)])
def test_a_box_drawn_upright_stays(declared):
    assert place((1, 2, 30, 40), declared, orientation=6) == ((1, 2, 30, 40), "")


def test_another_size_of_one_shape_is_scaled():
    box, notes = place((0, 100, 320, 427), (640, 427), size=(448, 299))
    assert box == pytest.approx((0, 70.02, 224, 299), abs=0.01)
    assert "Scaled" in notes


@pytest.mark.parametrize("declared", [(60, 80), (80, 80), (160, 100)])
def test_another_shape_is_not_guessed_at(declared):
    box, notes = place((1, 2, 30, 40), declared)
    assert box is None
    assert "shape" in notes


@given(st.tuples(*[st.floats(-200, 200)] * 4))
def test_a_placed_box_is_ordered_inside_and_final(numbers):
    box, notes = place(numbers, (80, 60))
    if box:
        assert 0 <= box[0] < box[2] <= 80
        assert 0 <= box[1] < box[3] <= 60
        assert place(box, (80, 60)) == (box, "")
    else:
        assert "no area" in notes


def test_a_declared_size_that_the_boxes_contradict_is_not_scaled_from():
    box, notes = place((30, 30, 70, 50), (40, 30))
    assert box is None
    assert "fits neither" in notes
