import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.analytics.second_look.jury import empanel, shortlist
from capsight.analytics.second_look.placement import masks, place
from capsight.core.boxes import as_boxes, iou
from capsight.learning.descriptors import unit

seeded = settings(derandomize=True, max_examples=25, deadline=None)


def jury_of(seed, spread, count=90):
    chance = np.random.default_rng(seed)
    labels, images = chance.integers(3, size=count), chance.integers(20, size=count)
    looks = unit(np.eye(8)[labels] + spread * chance.normal(size=(count, 8)))
    return empanel(looks, labels, images, np.ones(count, bool), np.bincount(labels, minlength=4))


@seeded
@given(st.integers(0, 999))
def test_a_hearing_is_that_of_a_jury_without_the_image(seed):
    jury = jury_of(seed, 0.3)
    box, image = jury.examples[0], jury.image_ids[0]
    terms = jury.hear(box[None], image).terms[0]
    for label in range(3):
        others = jury.examples[(jury.labels == label) & (jury.image_ids != image)]
        density = np.exp(12 * (others @ box - 1)).mean() + np.exp(-12)
        expected = [box @ unit(others.mean(axis=0)), np.log(density), np.log1p(len(others))]
        np.testing.assert_allclose(terms[label], expected, atol=1e-4)
    np.testing.assert_allclose(terms[3], [0, -12, 0], atol=1e-4)


def test_the_jury_is_less_sure_where_labels_look_alike():
    assert jury_of(0, 30, 600).mix[0] < jury_of(0, 0.2, 600).mix[0] / 2


@seeded
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=120))
def test_the_shortlist_bounds_each_label_and_prefers_people(boxes):
    labels, drawn = np.array(boxes, dtype=np.int64).reshape(-1, 2).T
    chosen = shortlist(labels, drawn.astype(bool), 1000)
    for label in range(3):
        kept = chosen[labels[chosen] == label]
        assert len(kept) == min(12, (labels == label).sum())
        assert drawn[kept].sum() == min(12, drawn[labels == label].sum())


@seeded
@given(st.integers(6, 10), st.integers(6, 10), st.sampled_from([-0.4, -0.2, 0.2, 0.4]))
def test_a_shifted_box_is_led_back_to_its_object(x, y, shift):
    true = as_boxes([x, y, x + 5, y + 10]) / 24
    shifted = true + np.float32(shift * 5 / 24) * as_boxes([1, 0, 1, 0])
    picture = masks(true, 24).repeat(2, axis=0)
    placed = place(picture, np.concatenate([true, shifted]), np.zeros_like(picture))
    assert placed.fit[0] > 0.999 > 0.9 > placed.fit[1]
    assert iou(placed.best, true).min() > 0.999


def test_a_boxed_neighbour_does_not_pull_a_box_towards_it():
    pair = as_boxes([[5, 5, 10, 15], [10, 5, 15, 15]]) / 24
    both = masks(pair, 24).sum(axis=0, keepdims=True)
    alone, accounted = (place(both, pair[:1], taken) for taken in (0 * both, both))
    assert accounted.best_fit - accounted.fit < 0.05 < alone.best_fit - alone.fit
