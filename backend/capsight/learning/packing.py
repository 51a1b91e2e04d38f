"""Features at four bits a channel. Importing this does not load torch.

A token is stored as its largest magnitude and, for each channel, one of 16 levels up to that.
Rare objects have the largest components, so a range shared by all tokens would clip just those.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsight.core.boxes import Floats

_MIDDLE = np.float32(7.5)


def pack(tokens: NDArray[np.int8]) -> NDArray[np.uint8]:
    """(…, channels / 2 + 1) from (…, channels). A projection has an even number of channels."""
    peaks = np.abs(tokens.astype(np.float32)).max(axis=-1, keepdims=True)
    levels = (_MIDDLE * (1 + tokens / peaks.clip(min=1))).round().astype(np.uint8)
    first, second = np.split(levels, 2, axis=-1)
    return np.concatenate([first << 4 | second, peaks.astype(np.uint8)], axis=-1)


def unpack(stored: NDArray[Any]) -> Floats:
    """Signed bytes are the features of a projection that does not pack them."""
    if stored.dtype != np.uint8:
        return stored.astype(np.float32)
    pairs, peaks = stored[..., :-1], stored[..., -1:]
    tokens: Floats = np.concatenate([pairs >> 4, pairs & 15], axis=-1) - _MIDDLE
    tokens *= peaks / _MIDDLE
    return tokens
