import numpy as np
import PIL.Image
import pytest

from capsight.core.errors import CancelledError, ModelError, NotReadyError
from capsight.core.progress import silent
from capsight.db.tables import Project
from capsight.learning.siglip import Siglip
from capsight.services.search.finding import Query, search
from capsight.services.search.index import open_index
from capsight.services.search.indexing import Indexer
from capsight.services.search.views import SearchBy
from capsight.services.short_calls.answering import LoadedModels
from tests.seeding_views import add_images, seed_views


def use_model(home, world, model):
    with home.db.write() as session:
        session.get(Project, world.id).settings = {"siglip_model": model}


def describe(home):
    return search(home, LoadedModels(), "world", Query(SearchBy.DESCRIPTION, "a ball"), 0, 99)


def test_the_index_gives_way_resumes_and_follows_the_project(home, tiny):
    world, model, chore = seed_views(home, images=9), tiny["siglip_model"], Indexer()
    use_model(home, world, model)
    with pytest.raises(NotReadyError, match="being indexed"):
        describe(home)

    def give_way(stage, done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        chore(home, give_way)
    page = describe(home)
    assert 0 < page.total == page.coverage.indexed < page.coverage.images == 9

    with open_index(home, model).path.open("ab") as file:
        file.write(b"half a record")
    add_images(home, world, 3)
    lost = world.folder / "train-0011.jpg"
    lost.unlink()
    assert [chore(home, silent), chore(home, silent)] == [True, False]
    page = describe(home)
    assert (page.coverage.indexed, page.coverage.images) == (11, 12)
    assert open_index(home, model).size == 11  # None twice, and no test image.
    assert lost.name in page.coverage.problem

    siglip = Siglip(model)
    pictures = [PIL.Image.open(world.folder / hit.image.name) for hit in page.items]
    direct = siglip.images([p.resize((64, 64)) for p in pictures]) @ siglip.texts(["a ball"])[0]
    similarities = [hit.similarity for hit in page.items]
    assert similarities == sorted(similarities, reverse=True)
    np.testing.assert_allclose(similarities, direct.cpu(), atol=0.01)

    open_index(home, model).path.unlink()
    assert chore(home, silent)
    assert describe(home).coverage.indexed == 11


def test_a_missing_model_is_explained_and_keeps_no_other_project_waiting(home, tiny, tmp_path):
    use_model(home, seed_views(home, images=2), str(tmp_path / "none"))
    use_model(home, seed_views(home, "other", images=3), tiny["siglip_model"])
    seed_views(home, "untrained", images=1, trained=False)
    chore = Indexer()
    assert chore(home, silent)
    assert open_index(home, tiny["siglip_model"]).size == 3
    with pytest.raises(ModelError):
        chore(home, silent)
    with pytest.raises(NotReadyError, match="no model folder"):
        describe(home)
