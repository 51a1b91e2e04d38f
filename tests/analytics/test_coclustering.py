import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from capsight.analytics.cluster_counts import cocluster
from capsight.analytics.coclustering import Partition, Problem, polish, refine
from capsight.analytics.hierarchies import image_group, label_tree
from capsight.analytics.representatives import Candidates, representatives
from capsight.analytics.tree import ROOT, Tree


def planted(p, q, labels=36, images=900, seed=0, noise=0.8):
    """Each image cluster matches its own pair of label clusters."""
    chance = np.random.default_rng(seed)
    truth = Partition(np.arange(labels) % p, chance.integers(q, size=images))
    blocks = np.full((q, p), 0.01)
    for row in range(q):
        blocks[row, [row % p, (row + row // p) % p]] = 0.5
    matches = chance.random((images, labels)) < blocks[truth.images][:, truth.labels]

    def around(clusters):
        centres = chance.normal(size=(clusters.max() + 1, 24))
        return (centres[clusters] + noise * chance.normal(size=(len(clusters), 24))).astype("f4")

    return matches, around(truth.labels), around(truth.images), truth


def problem_of(matches, labels, images):
    return Problem.scaled(sparse.csr_array(matches.astype(float)), labels, images)


@pytest.mark.parametrize(("p", "q"), [(2, 2), (3, 5), (6, 4), (5, 9), (9, 9)])
def test_planted_clusters_and_their_counts_are_recovered(p, q):
    *inputs, truth = planted(p, q)
    found = cocluster(problem_of(*inputs))
    assert found.counts == (p, q)
    assert adjusted_rand_score(truth.labels, found.labels) == 1
    assert adjusted_rand_score(truth.images, found.images) > 0.98


def test_matches_alone_are_enough():
    matches, labels, images, truth = planted(4, 4)
    found = cocluster(problem_of(matches, 0 * labels, 0 * images))
    assert adjusted_rand_score(truth.labels, found.labels) == 1
    assert adjusted_rand_score(truth.images, found.images) > 0.95


def test_a_label_that_is_nearly_everywhere_does_not_split_the_rows():
    matches, labels, images, truth = planted(4, 4, noise=1.5)
    matches[:, 0] = np.random.default_rng(1).random(len(matches)) < 0.7
    matches[:, 1:] &= np.random.default_rng(2).random(matches[:, 1:].shape) < 0.3
    found = cocluster(problem_of(matches, labels, images))
    assert adjusted_rand_score(truth.images, found.images) > 0.9


def equation_2(problem, partition):
    m = problem.relations.toarray().T
    c, i = (np.eye(side.max() + 1)[side] for side in (partition.labels, partition.images))
    c_mean, i_mean = c @ np.linalg.pinv(c), i @ np.linalg.pinv(i)
    errors = (
        m - c_mean @ m @ i_mean,
        problem.labels - c_mean @ problem.labels,
        problem.images - i_mean @ problem.images,
    )
    return sum((error**2).sum() for error in errors)


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(1, 40))
def test_the_cost_is_equation_2_and_refining_never_raises_it(seed, labels, images):
    problem = problem_of(*planted(3, 3, labels, images, seed)[:3])
    chance = np.random.default_rng(seed)
    start = Partition(chance.integers(4, size=labels), chance.integers(4, size=images))
    refined = refine(problem, start)
    polished = Partition(
        polish(problem.label_points(refined.images), refined.labels), refined.images
    )
    costs = [equation_2(problem, each) for each in (start, refined, polished)]
    assert problem.cost(start) == pytest.approx(costs[0], abs=1e-4)
    assert costs[0] + 1e-5 >= costs[1] >= costs[2] - 1e-5


def test_a_warm_start_keeps_held_images_and_makes_room_for_a_new_topic():
    *inputs, truth = planted(5, 5)
    earlier = np.where(truth.images == 4, -1, truth.images)
    stray = np.flatnonzero(truth.images == 0)[0]
    earlier[stray] = 1
    previous = Partition(np.where(truth.labels == 4, -1, truth.labels), earlier)
    found = cocluster(problem_of(*inputs), previous, np.arange(len(earlier)) == stray)
    assert found.images[stray] == 1
    assert np.mean(found.images == truth.images) > 0.98
    assert found.labels.tolist() == truth.labels.tolist()


def test_a_poor_earlier_round_is_given_up():
    *inputs, truth = planted(5, 5)
    found = cocluster(problem_of(*inputs), Partition(truth.labels % 2, truth.images % 2))
    assert found.counts == (5, 5)


def test_the_hierarchies_find_the_planted_subclusters():
    *inputs, truth = planted(6, 6, labels=30)
    problem, top = problem_of(*inputs), Partition(truth.labels // 3, truth.images // 3)
    tree = label_tree(problem, top, np.arange(30), Tree({}))
    below = [tree.labels[key] for top in tree.children[ROOT] for key in tree.children[top]]
    assert sorted(map(sorted, below)) == [list(range(start, 30, 6)) for start in range(6)]

    row = image_group(problem, top.labels, np.flatnonzero(top.images == 0))
    assert {len(set(truth.images[part.members])) for part in row.parts} == {1}
    calm = Candidates(np.arange(900), problem.images, np.zeros(900))
    assert set(truth.images[representatives(row, calm, 10)[:6]]) == {0, 1, 2}


@pytest.mark.parametrize("odd", ["outlying", "mismatched"])
def test_representatives_lean_to_outliers_and_mismatches(odd):
    """A tenth of the images are odd."""
    chance, is_odd = np.random.default_rng(0), np.arange(100) < 10
    vectors = chance.normal(size=(100, 8)) * np.where(is_odd & (odd == "outlying"), 10, 1)[:, None]
    problem = problem_of(np.ones((100, 1)), np.ones((1, 1), "f4"), vectors.astype("f4"))
    row = image_group(problem, np.zeros(1, int), np.arange(100))
    scores = 1.0 * is_odd * (odd == "mismatched")
    drawn = [
        representatives(row, Candidates(np.arange(100) + 100 * turn, problem.images, scores), 10)
        for turn in range(30)
    ]
    assert all(len(set(one)) == 10 for one in drawn)
    assert 0.3 < is_odd[np.concatenate(drawn)].mean() < 0.8
