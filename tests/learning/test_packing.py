import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from capsight.learning.packing import pack, unpack

TOKENS = arrays(np.int8, st.tuples(st.integers(1, 3), st.integers(1, 3), st.sampled_from([2, 64])))


@given(TOKENS)
def test_a_channel_is_off_by_half_a_level_at_most(tokens):
    packed = pack(tokens)
    assert packed.shape[-1] == tokens.shape[-1] // 2 + 1
    peaks = np.abs(tokens.astype(int)).max(axis=-1, keepdims=True)
    assert unpack(packed).dtype == np.float32
    assert (np.abs(unpack(packed) - tokens) <= peaks / 15 + 1e-4).all()


@given(TOKENS)
def test_features_that_were_cached_unpacked_are_read_exactly(tokens):
    assert (unpack(tokens) == tokens).all()
