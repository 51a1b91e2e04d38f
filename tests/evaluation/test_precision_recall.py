import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.core.detections import Detections
from capsight.evaluation import precision_recall as pr
from capsight.evaluation.average_precision import Truth
from capsight.evaluation.matching import NOTHING, match
from tests.evaluation.test_average_precision import coco_evaluation, scene

SEEDS = st.integers(0, 2**32 - 1)


def scenes(seed, count=12):
    """With loose boxes and tied scores."""
    random = np.random.default_rng(seed)
    truths, found = zip(*(scene(random) for _ in range(count)), strict=True)
    return truths, [
        Detections.of(
            one.boxes + random.uniform(-25, 25, (len(one), 1)), one.labels, one.scores.round(1)
        )
        for one in found
    ]


def coco_curves(truths, found):
    """(labels, recalls), NaN for a label without a box."""
    precision = coco_evaluation(truths, found).eval["precision"][0, :, :, 0, -1].T
    return np.where(precision < 0, np.nan, 100 * precision)


@settings(max_examples=15)
@given(SEEDS)
def test_curves_equal_pycocotools(seed):
    truths, found = scenes(seed)
    matches = match(truths, found)
    labels, boxes = np.unique(matches.true.labels, return_counts=True)
    ours = pr.curves(matches.found, matches.hit != NOTHING, labels, boxes)
    assert ours == pytest.approx(coco_curves(truths, found)[labels], abs=1e-3)


@settings(max_examples=8)
@given(SEEDS)
def test_a_draw_equals_pycocotools_on_the_resampled_images(seed):
    truths, found = scenes(seed)
    # Copies of a hit and a miss with one score would take turns, where weights keep them apart.
    found = [
        one.rescored(np.random.default_rng([seed, n]).random(len(one)))
        for n, one in enumerate(found)
    ]
    times = pr.draw_images(len(truths))[:, :2]
    ours = pr.resampled_ap(match(truths, found), np.arange(4), times)
    for draw, counts in zip(ours.T, times.T.astype(int), strict=True):
        picked = np.arange(len(truths)).repeat(counts)
        assert len(picked) == len(truths)
        theirs = coco_curves([truths[n] for n in picked], [found[n] for n in picked]).mean(axis=1)
        assert draw == pytest.approx(theirs, abs=1e-3, nan_ok=True)


def test_the_interval_of_a_plain_recall_is_the_binomial_one():
    box = Detections.of([0, 0, 9, 9], [0])
    truths = [Truth(box, np.array([False]), frozenset({0}))] * 200
    matches = match(truths, [box, Detections.of()] * 100)
    draws = pr.resampled_ap(matches, np.array([0]), pr.draw_images(200))
    reach = 100 * 1.96 * (0.25 / 200) ** 0.5
    [span] = pr.interval(pr.centred(draws, np.array([50.0])))
    assert span == pytest.approx([50 - reach, 50 + reach], abs=1)


@given(st.lists(st.floats(0, 100, width=32) | st.just(np.nan), max_size=80))
def test_an_interval_passes_over_draws_without_a_box(values):
    draws = np.array([50, *values], np.float32)
    assert pr.interval(draws) == pytest.approx(
        np.nanpercentile(draws, [2.5, 97.5], method="nearest")
    )
