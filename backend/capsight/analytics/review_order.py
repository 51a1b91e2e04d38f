"""The order of questions to reviewers, by the gain that is expected of each answer.

    gain = presence × typicality × doubt × reach × variety × rarity

A question is about one detection. An answer teaches most when the object is there and the
detector's box on it is poor, so the best questions are mismatches: the captions give a label,
and the detector has only a doubtful guess.
"""

from dataclasses import dataclass

import numpy as np

from capsight.analytics.propagation import NEIGHBOURS
from capsight.core.boxes import Floats, Ints

MOST_QUESTIONS = 300
"""Of one label, in one round."""

_FEW_BOXES = 4
"""A label counts as having this many boxes more, so that those with none do not take all."""
_SURE_MISMATCH = 0.25
"""Two thirds of the most that presence × doubt can be."""
_SOFTLY = 0.5
"""The exponent of reach and of variety."""


@dataclass(frozen=True)
class Ranking:
    """One label's questions, best first."""

    rows: Ints
    worth: Floats
    """The gain but for rarity, which changes with every answer."""
    reach: Floats
    """Above 1: it has more and closer neighbours than the label's usual question."""


def rank(looks: Floats, confidences: Floats, captioned: Floats, uncaptioned: Floats) -> Ranking:
    """`captioned` is the captions' score for the label in each detection's image, or 0.

    `uncaptioned` is the severity of a mismatch of the other kind. However sure the detector is,
    an object that captions would hardly omit may be a look-alike, so that is asked about too.
    """
    presence = np.where(captioned > 0, 1 - (1 - captioned) * np.sqrt(1 - confidences), confidences)
    doubt = np.sqrt(confidences) * (1 - confidences)
    typicality = (looks @ ((presence * confidences) @ looks)).clip(min=1e-9)
    typicality /= typicality.max(initial=1e-9)
    worth = np.maximum(presence * typicality * doubt, _SURE_MISMATCH * uncaptioned**2)
    rows = np.argsort(-worth, kind="stable")[:MOST_QUESTIONS]
    alike = (looks[rows] @ looks[rows].T).clip(0, 1)
    np.fill_diagonal(alike, 0)
    crowding = np.sort(alike, axis=1)[:, -NEIGHBOURS:].sum(axis=1) + 1e-3
    reach = crowding / np.median(crowding) if len(rows) else crowding

    left, nearest = worth[rows] * reach**_SOFTLY + 1e-9, np.zeros(len(rows))
    order, gains = [], []
    for _ in rows:  # Each pick makes those like it worth less.
        now = left * (1.001 - nearest) ** _SOFTLY
        order.append(best := int(now.argmax()))
        gains.append(now[best])
        left[best], nearest = -1, np.maximum(nearest, alike[best])
    return Ranking(rows[order], np.array(gains, np.float32), reach[order].astype(np.float32))


def expected_gains(worth: Floats, boxes: int) -> Floats:
    """For a label's open questions in order, if it has `boxes` and each answer adds one."""
    gains: Floats = (worth / (boxes + _FEW_BOXES + np.arange(len(worth)))).astype(np.float32)
    return gains
