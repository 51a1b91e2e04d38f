import numpy as np
import pytest
from hypothesis import given, settings

from capsight.core.detections import Detections
from capsight.evaluation.average_precision import Truth
from capsight.evaluation.confusion import most_confused, pair_up
from capsight.evaluation.error_kinds import ErrorKind, error_costs, find_errors
from capsight.evaluation.matching import NOTHING, match
from tests.evaluation.test_precision_recall import SEEDS, coco_curves, scenes

A, B, C = [0, 0, 10, 10], [20, 0, 30, 10], [40, 0, 50, 10]
NEAR_B, NEAR_C, FAR = [26, 0, 36, 10], [46, 0, 56, 10], [0, 50, 10, 60]
TRUTH = Truth(Detections.of([A, B, C], [0, 0, 1]), np.zeros(3, bool), frozenset(range(4)))
RIGHT = [(A, 0), (B, 0), (C, 1)]


def ranked(boxes):
    return Detections.of(*zip(*boxes, strict=True), np.linspace(0.9, 0.6, len(boxes)))


@pytest.mark.parametrize(
    ("kind", "boxes"),
    [
        (ErrorKind.WRONG_LABEL, [(A, 0), (B, 1), (C, 1)]),
        (ErrorKind.LOOSE_BOX, [(A, 0), (NEAR_B, 0), (C, 1)]),
        (ErrorKind.BOTH, [(NEAR_C, 0), *RIGHT]),
        (ErrorKind.DUPLICATE, [(A, 0), *RIGHT]),
        (ErrorKind.BACKGROUND, [(FAR, 0), *RIGHT]),
        (ErrorKind.MISSED, [(A, 0), (C, 1)]),
    ],
)
def test_a_planted_error_costs_all_that_pycocotools_finds_lost(kind, boxes):
    matches = match([TRUTH], [ranked(boxes)])
    errors = find_errors(matches)
    assert {one: wrong.sum() for one, wrong in errors.wrong.items() if wrong.any()} == {kind: 1}
    lost = 100 - coco_curves([TRUTH], [ranked(boxes)])[:2].mean(axis=1)
    assert lost.sum() > 10
    costs = error_costs(matches, errors, np.array([0, 1]), np.array([2, 1]))
    assert costs == pytest.approx(np.outer(lost, [one is kind for one in ErrorKind]), abs=1e-3)


@settings(max_examples=25)
@given(SEEDS)
def test_every_box_is_accounted_for_once_and_no_repair_harms(seed):
    matches = match(*scenes(seed))
    errors = find_errors(matches)
    kinds = sum(wrong for kind, wrong in errors.wrong.items() if kind is not ErrorKind.MISSED)
    assert (kinds == (matches.hit == NOTHING)).all()
    labels, boxes = np.unique(matches.true.labels, return_counts=True)
    assert (error_costs(matches, errors, labels, boxes) >= -1e-4).all()
    true, found = pair_up(matches)
    assert sorted(true[true != NOTHING]) == list(range(len(matches.true)))
    assert sorted(found[found != NOTHING]) == list(np.flatnonzero(matches.found.scores >= 0.5))


def test_a_hit_keeps_its_box_and_the_rest_pair_across_labels():
    matches = match([TRUTH], [ranked([(A, 1), (A, 0), (B, 1)])])
    assert {*zip(*pair_up(matches), strict=True)} == {(NOTHING, 0), (0, 1), (1, 2), (2, NOTHING)}


def test_labels_that_are_taken_for_each_other_come_first_and_together():
    pairs = [(1, 1)] * 9 + [(2, NOTHING)] * 5 + [(3, 7), (7, 3), (4, 5), (4, 3)]
    true, found = np.array(pairs).T
    assert most_confused(true, found, None, 12) == [3, 7, 4, 5, 2, 1]
    assert most_confused(true, found, None, 2) == [3, 7]
    assert most_confused(true, found, 7, 12) == [7, 3]
    assert most_confused(true, found, 99, 12) == [99]
