import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from capsight.analytics.propagation import (
    HOPS,
    MOST_REACHED,
    NEIGHBOURS,
    SURE,
    spread_confirmations,
    spread_denials,
)
from capsight.analytics.review_order import expected_gains, rank
from capsight.learning.descriptors import unit

WIDTH = 24
NONE = np.zeros((0, WIDTH), np.float32)


def around(axis, count, seed=0, noise=0.06):
    return unit(np.eye(WIDTH)[axis] + np.random.default_rng(seed).normal(0, noise, (count, WIDTH)))


def test_a_confirmation_reaches_sure_look_alikes_hop_by_hop():
    looks = np.concatenate([around(0, 30), around(0, 5, seed=1), around(1, 30)])
    confidences = np.repeat([0.95, 0.6, 0.95], [30, 5, 30])
    reached = spread_confirmations(looks, confidences, around(0, 1, seed=2), NONE)
    assert sorted(one.row for one in reached) == list(range(30))
    assert sum(one.hop == 1 for one in reached) == NEIGHBOURS
    weights = [one.weight for one in reached]
    assert weights == sorted(weights, reverse=True)
    assert 1 > weights[0] > weights[-1] > 0


def test_a_rejection_reaches_its_twins_and_spares_the_real_thing():
    real = unit(around(0, 20) + around(1, 20, seed=1) * 0.6)
    fakes = unit(around(0, 20, seed=2) + around(2, 20, seed=3) * 0.6)
    looks = np.concatenate([real[2:], fakes[1:]])
    assert {one.row for one in spread_denials(looks, fakes[:1], real[:2])} == set(range(18, 37))
    # A rejected box that looks like the right ones was only badly placed.
    assert spread_denials(looks, real[:1], real[:2]) == []


@given(st.integers(0, 150), st.integers(0, 6), st.integers(0, 5), st.integers(0, 999))
def test_any_spread_is_bounded_and_claims_a_detection_once(count, seeds, rivals, seed):
    looks, starts, others = (
        around(0, n, seed + k, noise=0.15) for k, n in enumerate((count, seeds, rivals))
    )
    confidences = np.random.default_rng(seed).random(count)
    confirmed = spread_confirmations(looks, confidences, starts, others)
    assert all(confidences[one.row] >= SURE for one in confirmed)
    for reached in (confirmed, spread_denials(looks, starts, others)):
        assert len({one.row for one in reached}) == len(reached)
        assert np.bincount([one.seed for one in reached], minlength=1).max() <= MOST_REACHED
        assert all(1 <= one.hop <= HOPS for one in reached)


def test_a_doubtful_guess_at_a_captioned_label_is_asked_first():
    confidences, captioned = np.array([0.97, 0.35, 0.35, 0.01]), np.array([0.9, 0, 0.9, 0.9])
    assert rank(around(0, 4), confidences, captioned, np.zeros(4)).rows[0] == 2


def test_a_sure_detection_is_asked_about_if_captions_would_hardly_omit_it():
    uncaptioned = np.array([0.1, 0.9, 0.1])
    ranking = rank(around(0, 3), np.array([0.99, 0.99, 0.9]), np.zeros(3), uncaptioned)
    assert ranking.rows[0] == 1


def test_a_guess_that_looks_unlike_the_labels_sure_boxes_waits():
    looks = np.concatenate([around(0, 4, noise=0.01), around(1, 4, noise=0.01)])
    confidences = np.array([0.99, 0.99, 0.99, 0.35, 0.35, 0.02, 0.02, 0.02])
    order = rank(looks, confidences, np.full(8, 0.9), np.zeros(8))
    assert order.rows[0] == 3
    assert order.worth[0] > 2 * order.worth[order.rows.tolist().index(4)]


def test_questions_vary_and_a_lone_oddity_waits():
    looks = np.concatenate([around(0, 6, noise=0.01), around(1, 5, noise=0.01), around(2, 1)])
    kinds = np.repeat([0, 1, 2], [6, 5, 1])[
        rank(looks, np.full(12, 0.4), np.ones(12), np.zeros(12)).rows
    ]
    assert kinds[:2].tolist() == [0, 1]


@given(st.integers(0, 40), st.integers(0, 500), st.integers(0, 999))
def test_gains_fall_along_the_order_and_with_more_boxes(count, boxes, seed):
    random = np.random.default_rng(seed)
    ranking = rank(around(0, count, seed, 0.3), *random.random((3, count)))
    assert sorted(ranking.rows) == list(range(count))
    gains = expected_gains(ranking.worth, boxes)
    assert (np.diff(gains) <= 0).all()
    assert (expected_gains(ranking.worth, boxes + 1) < gains).all()
