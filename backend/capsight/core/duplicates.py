"""Finding copies of an image that were resized or compressed again.

A fingerprint has two parts. A 256-bit hash of the image's low frequencies tells different pictures
apart, and is cheap to compare. A 12×12 colour miniature then tells apart scenes that share a
background: their hashes can be close, but some cell differs wherever an object does.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from capsight.core.boxes import Ints

SIDE = 48
"""The width and height of the image that `fingerprint` takes."""
MAX_BITS = 56
"""How many of the 256 bits may differ. Unrelated pictures differ in about half."""
MAX_SHADES = 20
"""By how much, out of 255, a colour of one cell may differ."""

_FREQUENCIES = 16
_CELLS = 12
_HASH_BYTES = _FREQUENCIES**2 // 8
_PAIRS_AT_ONCE = 2**17


def fingerprint(pixels: NDArray[np.uint8]) -> bytes:
    """Of an RGB image that was squashed to (SIDE, SIDE, 3)."""
    cosines = np.cos(np.pi / SIDE * np.outer(np.arange(_FREQUENCIES), np.arange(SIDE) + 0.5))
    spectrum = cosines @ pixels.mean(axis=2) @ cosines.T
    # Flat areas leave many terms near zero. The margin keeps noise from setting their bits.
    bits = np.packbits(spectrum > np.median(spectrum) + SIDE / 2)
    cells = pixels.reshape(_CELLS, SIDE // _CELLS, _CELLS, SIDE // _CELLS, 3).mean(axis=(1, 3))
    return bits.tobytes() + bytes(cells.round().astype(np.uint8))


def near_duplicates(first: Sequence[bytes], second: Sequence[bytes]) -> tuple[Ints, Ints]:
    """The indices into `first` and into `second` of each pair that shows one picture, in order."""
    hashes, cells = _unpack(first)
    other_hashes, other_cells = _unpack(second)
    pairs = [np.empty((2, 0), dtype=np.int64)]
    step = max(1, _PAIRS_AT_ONCE // max(1, len(second)))
    for start in range(0, len(first), step):
        chunk = hashes[:, start : start + step]
        distance = np.zeros((chunk.shape[1], len(second)), dtype=np.uint16)
        for word, other_word in zip(chunk, other_hashes, strict=True):
            distance += np.bitwise_count(word[:, None] ^ other_word)
        rows, columns = np.divmod(np.flatnonzero(distance <= MAX_BITS), max(1, len(second)))
        rows += start
        shades = np.abs(cells[rows].astype(np.int16) - other_cells[columns]).max(axis=1)
        pairs.append(np.stack([rows, columns])[:, shades <= MAX_SHADES])
    found = np.concatenate(pairs, axis=1)
    return found[0], found[1]


def _unpack(fingerprints: Sequence[bytes]) -> tuple[NDArray[np.uint64], NDArray[np.uint8]]:
    """The hashes as (4, N) words, and the miniatures as (N, 432)."""
    rows = np.frombuffer(b"".join(fingerprints), dtype=np.uint8)
    rows = rows.reshape(len(fingerprints), _HASH_BYTES + 3 * _CELLS**2)
    return rows[:, :_HASH_BYTES].copy().view(np.uint64).T.copy(), rows[:, _HASH_BYTES:]
