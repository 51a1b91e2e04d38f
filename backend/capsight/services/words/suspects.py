"""Words and phrases that give a label where the detector seldom finds it, such as "hot dog"."""

import numpy as np
from scipy.special import bdtr

from capsight.core.boxes import Flags, Ints
from capsight.learning.extractor.corpus import Corpus, run_starts
from capsight.services.words.views import WordPhrase

_SELDOM = 0.6
"""Not less, since a misleading word has taught the detector to find the label there at times."""
_CHANCE = 0.0001
"""How seldom luck may leave so few of a phrase's images detected."""
LEAST_MISSED = 5
_MOST_SUSPECTS = 2
_LEAST_IMAGES = 2


def suspicion(images: Ints, found: Ints, all_images: int, all_found: int) -> Flags:
    """Whether groups of images are detected far less often than the rest, beyond luck."""
    usual = (all_found - found) / (all_images - images + 1)
    seldom = (found < _SELDOM * images * usual) & (images - found >= LEAST_MISSED)
    suspect: Flags = seldom & (bdtr(found, images, usual) < _CHANCE)
    return suspect


def phrases_around(
    corpus: Corpus, places: Ints, given: Flags, detected: Flags, most: int
) -> list[WordPhrase]:
    """The pairs of terms at a word's ascending `places`, in images that are `given` the label.

    The suspects come first, and then the commonest. A suspect must stand out without the images of
    those before it: "dog lying" is innocent if only hot dogs lie.
    """
    holders = corpus.images_at(places)
    places, holders = places[given[holders]], holders[given[holders]]
    holders = holders[run_starts(holders)]
    firsts = np.concatenate([places[places > 0] - 1, places[places < len(corpus.stream) - 1]])
    firsts = firsts[corpus.caption_of[firsts] == corpus.caption_of[firsts + 1]]
    codes = corpus.stream[firsts].astype(np.int64) * len(corpus.terms) + corpus.stream[firsts + 1]
    uses = np.sort(codes * len(corpus) + corpus.images_at(firsts))
    codes, images = np.divmod(uses[run_starts(uses)], len(corpus))
    starts = run_starts(codes)

    def count(counted: Flags) -> Ints:
        return np.add.reduceat(counted[images], starts, dtype=np.int64)

    pairs = np.divmod(codes[starts], len(corpus.terms))
    # In a tie the word's modifier wins, since that is what changes a noun's meaning.
    modifies = np.isin(pairs[1], corpus.stream[places[:1]])
    suspects: list[int] = []
    left = given.copy()
    for _ in range(_MOST_SUSPECTS):
        held, found = count(left), count(left & detected)
        totals = int(left[holders].sum()), int((left & detected)[holders].sum())
        if not (odd := suspicion(held, found, *totals)).any():
            break
        suspects.append(int(np.argmax(np.where(odd, held - 3 * found + modifies / 2, -np.inf))))
        left[images[codes == codes[starts[suspects[-1]]]]] = False

    held, missed = count(given), count(given & ~detected)
    telling = held * ~corpus.commonplace[np.where(modifies, *pairs)]
    common = [n for n in np.argsort(-telling, kind="stable")[:most] if telling[n] >= _LEAST_IMAGES]
    return [
        WordPhrase(
            phrase=" ".join(corpus.terms[side[n]] for side in pairs),
            images=held[n],
            undetected=missed[n],
            suspect=n in suspects,
        )
        for n in [*dict.fromkeys([*suspects, *common])][:most]
    ]
