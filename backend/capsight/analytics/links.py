"""Which pairs of a label cluster and an image cluster are linked, and from when a link is red."""

import numpy as np

from capsight.core.boxes import Flags, Ints

_LIFT = 1.5
_LEAST_SHARE = 0.15
_LEAST_IMAGES = 3
_RED_SHARE = 0.25
_STEPS = 20


def linked(matches: Ints, mismatched: Ints, sizes: Ints) -> Flags:
    """From counts of images (lines, rows), and the rows' sizes.

    A pair is linked where the line's matches, or its mismatches, gather: they are well above its
    average there, and a fair share of them all. So is the fullest pair of each line and each row.
    """
    both = matches + mismatched
    chosen = _gathered(matches, sizes) | _gathered(mismatched, sizes)
    if both.size:
        chosen[np.arange(len(both)), both.argmax(axis=1)] = True
        lonely = np.flatnonzero(~(chosen & (both > 0)).any(axis=0))
        chosen[both.argmax(axis=0)[lonely], lonely] = True
    links: Flags = chosen & (both > 0)
    return links


def red_threshold(mismatched: Ints, images: Ints) -> float:
    """The lowest rate, in steps of 5%, that at most a quarter of these links reach."""
    rates = mismatched / np.maximum(images, 1)
    for step in range(1, _STEPS):
        if (rates >= step / _STEPS).sum() <= max(1, _RED_SHARE * len(rates)):
            return step / _STEPS
    return 1.0


def _gathered(counts: Ints, sizes: Ints) -> Flags:
    totals = counts.sum(axis=1, keepdims=True)
    share = sizes / max(sizes.sum(), 1)
    # Where a row holds most of the images, it cannot hold one and a half times its share.
    well_above = np.minimum(_LIFT * share, (1 + share) / 2)
    gathered: Flags = counts >= np.maximum(totals * well_above.clip(_LEAST_SHARE), _LEAST_IMAGES)
    return gathered
