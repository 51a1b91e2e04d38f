import numpy as np
import pytest
from scipy.special import expit, logit

from capsight.core.detections import Detections
from capsight.evaluation.average_precision import Truth
from capsight.learning.calibration import Calibration, calibrate

BOX = [0.1, 0.1, 0.5, 0.5]


def test_it_recovers_a_planted_curve():
    random = np.random.default_rng(0)
    scores = random.uniform(0.03, 0.8, 3000)
    right = random.random(3000) < expit(2 * logit(scores) + 1.5)
    truths = [
        Truth(Detections.of([BOX] * n, [0] * n), np.zeros(n, bool), frozenset({0}))
        for n in right.astype(int)
    ]
    curve = calibrate(truths, [Detections.of(BOX, [0], score) for score in scores])
    assert (curve.slope, curve.offset) == pytest.approx((2, 1.5), abs=0.2)


def test_without_held_out_images_the_usual_curve_stays():
    assert vars(calibrate([], [])) == pytest.approx(vars(Calibration()), abs=1e-4)
