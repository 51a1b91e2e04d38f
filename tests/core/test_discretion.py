import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.discretion import without_folders

folders = st.lists(st.from_regex(r"[XYZ]{1,3}([ ._-][XYZ]{1,3}){0,2}", fullmatch=True), min_size=1)


@given(folders, folders, st.sampled_from([("/", "/"), ("C:\\", "\\")]))
def test_paths_keep_only_their_last_part(first, second, style):
    one, other = (style[0] + style[1].join([*names, "a.jpg"]) for names in (first, second))
    message = 'Cannot open {}: it is not "{}". Put it back.'
    assert without_folders(message.format(one, other)) == message.format("…/a.jpg", "…/a.jpg")


@pytest.mark.parametrize(
    "message", ["cat / dog / bird", "train/2017/a.jpg", "See https://example.org/a/b.", "1/2/3"]
)
def test_other_slashes_stay(message):
    assert without_folders(message) == message
