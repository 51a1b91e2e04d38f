import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from capsight.analytics.grid.assignment import assign, matching_by_halves
from capsight.analytics.grid.layout import cell_centres

PLACES = st.tuples(st.integers(-3, 3), st.floats(-1e3, 1e3) | st.just(0.0))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(PLACES, min_size=1, max_size=90), st.floats(0.5, 2))
def test_any_points_get_a_cell_each(places, aspect):
    points, cells = np.array(places, dtype=float), cell_centres(len(places), aspect)
    for method in (assign, matching_by_halves):
        assert sorted(method(points, cells)) == list(range(len(points)))


def test_a_shuffled_grid_is_put_back():
    cells = cell_centres(300)
    order = np.random.default_rng(0).permutation(300)
    assert assign(7 * cells[order] - 100, cells).tolist() == order.tolist()


def test_crowded_points_cost_about_what_the_dense_optimum_does():
    chance = np.random.default_rng(1)
    points = chance.normal(size=(6, 2))[chance.integers(6, size=600)]
    points += chance.normal(0, 0.1, points.shape)
    cells = cell_centres(600)
    points = (points - points.mean(0)) / points.std(0) * cells.std(0) + cells.mean(0)
    costs = cdist(points, cells, "sqeuclidean")
    best = costs[linear_sum_assignment(costs)].sum()
    assert costs[np.arange(600), assign(points, cells)].sum() < 1.03 * best
