import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file

from capsight.core.errors import NotReadyError
from capsight.core.progress import silent
from capsight.services.asking.questions import questions
from capsight.services.rounds.mapping import mapped
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.rounds.surveying import survey_unsurveyed
from capsight.services.rounds.vectors import VECTORS, Directions, load_vectors
from capsight.services.workbench.analysis import ANALYSIS, load_analysis
from tests.seeding_views import remove_images, seed_views


@settings(max_examples=20)
@given(st.integers(0, 700), st.booleans())
def test_directions_equal_unit_vectors_that_were_all_made_at_once(count, some):
    chance = np.random.default_rng(count)
    stored = chance.integers(1, 127, (count, 8)).astype(np.int8) * np.int8([1, -1] * 4)
    kept = np.flatnonzero(chance.random(count) < 0.5) if some else None
    whole = stored / np.linalg.norm(stored.astype(float), axis=1, keepdims=True)
    whole, vector = whole[kept] if some else whole, np.full(8, 8**-0.5, np.float32)
    directions = Directions(stored, kept)
    np.testing.assert_allclose(directions[:], whole, atol=1e-6)
    np.testing.assert_allclose(directions.cosines(vector), whole @ vector, atol=1e-6)


def test_mapped_arrays_equal_the_library_s(home):
    folder = home.path / seed_views(home, images=12, labels=4).round.folder
    for name in (VECTORS, ANALYSIS):
        np.testing.assert_equal(mapped(folder / name)[0], load_file(folder / name))


def test_removed_images_have_no_questions(home):
    world = seed_views(home, images=12, labels=4)
    before = questions(home, world.name, None, 0, 50)
    remove_images(home, world, [before.items[0].image.id])
    after = questions(home, world.name, None, 0, 50)
    assert after.total == len(after.items) == before.total - 1


@pytest.mark.parametrize(("name", "load"), [(VECTORS, load_vectors), (ANALYSIS, load_analysis)])
def test_a_damaged_file_is_made_again(trained_home, name, load):
    round_ = take_snapshot(trained_home, "shapes").current
    path = trained_home.path / round_.folder / name
    ids = load_file(path)["image_ids"]
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(NotReadyError):
        load(trained_home, round_)
    assert survey_unsurveyed(trained_home, silent)
    assert load(trained_home, round_).image_ids.tolist() == ids.tolist()
    assert not survey_unsurveyed(trained_home, silent)
