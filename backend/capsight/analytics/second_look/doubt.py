"""From evidence to the chance that a person was wrong.

Each kind of mistake has log-odds that are linear in the evidence, and a box's doubt is

    doubt = sigmoid(log(exp(odds of a wrong label) + exp(odds of a wrong place)))

The weights are logistic regressions on planted mistakes, one box in ten, with and without captions
and detections. Two rules keep them honest in other projects. A measure of looks counts by how far
it is from what is usual for the label, and by n / (n + 2) for a label with n other examples. And a
detection may accuse a box but never clears it, since the detector may have learned the mistake.
"""

from collections.abc import Mapping

import numpy as np
from scipy.ndimage import median
from scipy.special import expit

from capsight.analytics.second_look.evidence import LOOKS, Evidence
from capsight.core.boxes import Floats, Ints

FLAGGED_BOX = 0.7
FLAGGED_REFUSAL = 0.5
"""The doubts from which a box, and a rejection or an "absent", are flagged."""

Weights = tuple[float, Mapping[str, float]]

WRONG_LABEL: Weights = (
    -6.7,
    {"surprise": 0.66, "likeness": -7.9, "captioned": -2.7, "omitted": 0.9, "renamed": 2.9},
)
WRONG_PLACE: Weights = (
    -5.1,
    {"gain": 7.6, "drift": 2.5, "fit": -2.8, "likeness": -2.0, "beside": 1.7},
)
WRONG_REFUSAL: Weights = (
    -5.3,
    {"detected": 5.9, "surprise": -0.12, "likeness": 1.0, "gain": -1.6, "omitted": -0.8},
)

_PULL = 10
"""A label with this many boxes is halfway between its own medians and the project's."""
_FEW_WITNESSES = 2
_ESTRANGED = 0.05


def usual_looks(evidence: Evidence, labels: Ints, label_count: int) -> Floats:
    """(labels, LOOKS), from the evidence on people's boxes."""
    usual = np.zeros((label_count, len(LOOKS)), dtype=np.float32)
    heard = evidence["witnesses"] > 0
    evidence, labels = evidence[heard], labels[heard]
    boxed, counts = np.unique(labels, return_counts=True)
    for column, name in enumerate(LOOKS if len(labels) else ()):
        usual[:, column] = overall = np.median(evidence[name])
        own = median(evidence[name], labels, boxed)
        usual[boxed, column] = (counts * own + _PULL * overall) / (counts + _PULL)
    return usual


def compared(evidence: Evidence, usual: Floats) -> Evidence:
    """With each measure of looks as its distance from `usual` (K, LOOKS), less for rare labels."""
    relative = evidence.copy()
    known = evidence["witnesses"] / (evidence["witnesses"] + _FEW_WITNESSES)
    for column, name in enumerate(LOOKS):
        relative[name] = known * (evidence[name] - usual[:, column])
    return relative


def odds(relative: Evidence, weights: Weights) -> Floats:
    base, factors = weights
    total: Floats = base + np.sum([relative[name] * factors[name] for name in factors], axis=0)
    return total


def box_doubt(relative: Evidence) -> Floats:
    doubt: Floats = expit(np.logaddexp(odds(relative, WRONG_LABEL), odds(relative, WRONG_PLACE)))
    return doubt


def refusal_doubt(relative: Evidence) -> Floats:
    """The chance that what a person rejected, or called absent, is there after all.

    The detector is the main witness here, so the jury must side with it, and the box must be about
    as near to one that a person drew as those are to each other. A look-alike that fools the
    detector every time is near to other detections only.
    """
    backing = np.minimum(2 * relative["chance"], 2 + relative["kinship"] / _ESTRANGED).clip(0, 1)
    doubt: Floats = expit(odds(relative, WRONG_REFUSAL)) * backing
    return doubt
