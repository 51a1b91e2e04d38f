import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from capsight.analytics.coverage import SAMPLE, Cover, candidates, find_scenes


def covered(chances, vectors, count):
    chances = csr_array(chances)
    cover, taken = Cover(chances, find_scenes(vectors), candidates(chances)), []
    for row in cover:
        cover.take(row)
        taken.append(row)
        if len(taken) == count:
            break
    return taken


def test_a_rare_label_is_served_like_a_common_one():
    chances = np.zeros((3 * SAMPLE, 2), np.float32)
    chances[5:, 0] = chances[:5, 1] = 0.9
    assert set(covered(chances, np.zeros((len(chances), 2), np.float32), 10)) >= set(range(5))


def test_without_labels_each_scene_comes_before_any_comes_again():
    scenes = np.repeat(np.arange(4), [90, 5, 3, 2])
    taken = covered(np.zeros((100, 0)), np.eye(4, dtype=np.float32)[scenes], 4)
    assert sorted(scenes[taken]) == [0, 1, 2, 3]


@given(
    arrays(
        np.float32,
        st.tuples(st.integers(1, 12), st.integers(1, 4)),
        elements=st.sampled_from([0, 0.25, 1]),
    )
)
def test_every_image_is_offered_once(chances):
    assert sorted(covered(chances, chances, 99)) == list(range(len(chances)))
