from dataclasses import replace
from pathlib import Path

import pytest
import torch
from scipy.spatial.distance import jensenshannon

from capsight.core.detections import Detections
from capsight.learning.examples import Example, Picture, collate
from capsight.learning.geometry import mirrored
from capsight.learning.head import Candidates, Head, best_cells
from capsight.learning.losses.background import trust
from capsight.learning.losses.coarse import coarse_loss
from capsight.learning.losses.fine import fine_loss
from capsight.learning.losses.robust import robust_loss

BLANK = Example(Picture(Path(), "0" * 64))
LEFT, RIGHT = [0.1, 0.2, 0.45, 0.6], [0.6, 0.5, 0.9, 0.9]


@pytest.fixture
def head():
    torch.manual_seed(0)
    return Head(grid=8, channels=16, labels=2).eval()


def targets_of(example):
    return collate([(example, 0)], 2, torch.device("cpu"))


def terms(head, example):
    torch.manual_seed(1)
    tokens = torch.randn(1, 8, 8, 16)
    proposals = head.pyramid(tokens)
    scene = head.scene(tokens)
    found = head.candidates(tokens, scene, proposals, best_cells(proposals, 12))
    losses = fine_loss(head, tokens, scene, proposals, found, targets_of(example))
    return {name: term.item() for name, term in losses.items()}


def test_a_weight_multiplies_every_term_of_its_box(head):
    full, part = (
        terms(head, replace(BLANK, silver=Detections.of(LEFT, [1], weight))) for weight in (1, 0.3)
    )
    assert all(term > 0 for term in full.values())
    assert part == pytest.approx({name: 0.3 * term for name, term in full.items()}, rel=1e-4)


def test_an_unboxed_image_teaches_nothing_and_an_empty_gold_one_teaches_background(head):
    assert not any(terms(head, BLANK).values())
    empty = terms(head, replace(BLANK, settled=frozenset({0, 1})))
    assert (empty["objectness"] > 0, empty["fit"] > 0, empty["box"]) == (True, True, 0)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 0),
        ({"known": Detections.of(LEFT, [0])}, 0),
        ({"rejected": Detections.of(RIGHT, [0])}, 1),
        ({"settled": frozenset({0, 1})}, 1),
        ({"settled": frozenset({0})}, 0.5),  # An untrained head gives both labels equal chances.
        ({"settled": frozenset({0, 1}), "crowds": Detections.of([0.5, 0, 1, 1], [0]).boxes}, 0),
    ],
)
def test_where_an_unmatched_box_is_background(head, changes, expected):
    nothing, targets = torch.zeros(1, 1), targets_of(replace(BLANK, **changes))
    sure = trust(head, torch.randn(1, 8, 8, 16), torch.tensor([[RIGHT]]), nothing, nothing, targets)
    assert sure.item() == pytest.approx(expected)


def candidates(boxes, scores):
    boxes, scores = torch.tensor([boxes]), torch.tensor([scores])
    classes = torch.cat([scores, 1 - scores.sum(-1, keepdim=True)], dim=-1).log()
    sure = torch.zeros(boxes.shape[:2])
    return Candidates(boxes, boxes, sure, sure, classes)


def test_the_label_term_is_the_supplements():
    found = candidates([LEFT, RIGHT], [[0.2, 0.1], [0.5, 0.4]])
    targets = targets_of(replace(BLANK, given=frozenset({0}), captioned=True))
    assert (-coarse_loss(found, targets, 0)).exp() == pytest.approx(0.5)
    assert (-coarse_loss(found, targets, 1)).exp() == pytest.approx(0.5 * (1 - 0.4))
    assert coarse_loss(found, targets_of(BLANK), 1) == 0


def test_the_flip_term_counts_only_labels_that_captions_give():
    plain, other = candidates([LEFT], [[0.8, 0.1]]), mirrored(torch.tensor(LEFT)).tolist()
    first, second = torch.tensor([[True, False]]), torch.tensor([[False, True]])
    assert robust_loss(plain, candidates([other], [[0.8, 0.1]]), first) == pytest.approx(
        0, abs=1e-6
    )
    assert robust_loss(plain, candidates([LEFT], [[0.8, 0.1]]), first) > 0.1
    doubter = candidates([other], [[0.3, 0.2]])
    divergence = jensenshannon([0.8, 0.1, 0.1], [0.3, 0.2, 0.5]) ** 2
    assert robust_loss(plain, doubter, first) == pytest.approx(0.8 * divergence, rel=1e-4)
    assert robust_loss(plain, doubter, second) == 0
