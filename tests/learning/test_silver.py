from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.detections import Detections
from capsight.learning.examples import Example, Picture
from capsight.learning.quality import combine, extend, most_useful, weigh
from capsight.learning.sampling import Mix, Sampler
from capsight.learning.settings import Settings
from capsight.learning.silver import choose_silver
from tests import shapes

BLANK = Example(Picture(Path(), "0" * 64))
A, B, C = ([x, 0.1, x + 0.2, 0.5] for x in (0, 0.3, 0.6))
FOUND = Detections.of([A, B, C, A], [0, 1, 1, 2], [0.9, 0.2, 0.15, 0.1])


@pytest.mark.parametrize(
    ("changes", "labels"),
    [
        ({}, [0]),
        ({"given": frozenset({1})}, [0, 1]),  # its best box, however faint
        ({"given": frozenset({2})}, [2]),  # the captions' label wins the object
        ({"settled": frozenset({0})}, []),
        ({"rejected": Detections.of(A, [0])}, []),
        ({"known": Detections.of(A, [1]), "given": frozenset({1})}, []),
        ({"replaced": Detections.of(A, [0])}, []),
    ],
)
def test_captions_and_decisions_guide_the_choice(changes, labels):
    (silver,) = choose_silver([replace(BLANK, **changes)], [FOUND], 0.5)
    assert sorted(silver.labels) == labels


def test_a_common_label_keeps_only_its_surest_boxes():
    found = [Detections.of(A, [0], 0.5 + n / 1000) for n in range(400)]
    found += [Detections.of(A, [label], 0.6) for label in (1, 2) for _ in range(12)]
    silver = Detections.join(choose_silver([BLANK] * len(found), found, 0.5))
    assert Counter(silver.labels.tolist()) == {0: 120, 1: 12, 2: 12}
    assert silver.scores[silver.labels == 0].min() == pytest.approx(0.78)


def test_blank_images_are_dropped_and_rare_labels_drawn_oftener():
    common = [replace(BLANK, silver=Detections.of(A, [0])) for _ in range(999)]
    rare = replace(BLANK, silver=Detections.of(A, [1]))
    batch, _ = Sampler([BLANK, rare, *common], Mix(0, 20_000, 0)).draw(np.random.default_rng(0))
    drawn = Counter(example for example, _ in batch)
    assert drawn[BLANK] == 0
    assert drawn[rare] == pytest.approx(200, rel=0.2)


@given(st.lists(st.floats(0, 1), max_size=60), st.integers(0, 80))
def test_the_budget_is_kept(scores, budget):
    boxes = Detections.of([A] * len(scores), np.arange(len(scores)) % 3, scores)
    rows = most_useful(boxes, budget, seed=0).tolist()
    assert len(set(rows)) == len(rows) == min(budget, len(scores))


def test_doubtful_boxes_of_rare_labels_are_scored_first():
    boxes = Detections.of([A] * 5, [0, 0, 0, 0, 1], [0.9, 0.3, 0.9, 0.9, 0.4])
    assert most_useful(boxes, 2, seed=0).tolist() == [4, 1]


def test_maximum_and_mean_skip_missing_votes():
    votes, spare = np.array([[0.2, np.nan, np.nan], [0.6, 0.4, np.nan]]), np.full(3, 0.7)
    assert combine(votes, True, spare) == pytest.approx([0.6, 0.4, 0.7])
    assert combine(votes, False, spare) == pytest.approx([0.4, 0.4, 0.7])


def test_unscored_boxes_get_the_weights_of_scored_ones_like_them():
    random = np.random.default_rng(0)
    boxes = Detections.of([A] * 600, np.arange(600) % 2, random.random(600))
    planted = 0.3 + 0.4 * boxes.scores + 0.2 * boxes.labels
    weights = extend(boxes, np.zeros(600, bool), np.arange(300), planted[:300])
    assert weights == pytest.approx(planted, abs=0.06)


def test_the_refitted_network_doubts_a_wrong_label_and_crops_are_cached(tiny, tmp_path):
    examples, names = [], list(shapes.COLOURS)
    for number in range(16):
        labels, boxes = zip(*shapes.draw(tmp_path / f"{number}.png", number), strict=True)
        corners = [[x, y, x + w, y + h] for x, y, w, h in boxes]
        known = Detections.of(corners, [*map(names.index, labels)])
        known = known.scaled(1 / shapes.SIZE[0], 1 / shapes.SIZE[1])
        examples.append(Example(Picture(tmp_path / f"{number}.png", f"{number:064x}"), known=known))
    first = examples[0].known
    offered = Detections.of(first.boxes, [first.labels[0]] * 2, 0.5)
    examples[0], silver = Example(examples[0].picture), [offered] + [Detections.of()] * 15
    settings = Settings(**tiny, scorers="imagenet")

    right, wrong = (
        weigh(examples, silver, [None] * len(examples), names, settings, 9, tmp_path)
        .silver[0]
        .scores
    )
    assert right > 0.5 > wrong
    for example in examples:
        example.picture.path.unlink()
    assert (
        weigh(examples, silver, [None] * len(examples), names, settings, 9, tmp_path)
        .silver[0]
        .scores[0]
        == right
    )
    off = weigh(
        examples, silver, [None] * len(examples), names, Settings(weights="off"), 9, tmp_path
    )
    assert (off.silver[0].scores.tolist(), off.scored_crops) == ([1, 1], 0)
