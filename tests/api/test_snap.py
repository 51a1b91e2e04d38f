import pytest

from capsight.core.errors import ModelError
from capsight.services.short_calls.calls import Snap
from tests.short_calls import PlantedModels, write_sam


@pytest.fixture
def models(client):
    client.app.state.models = PlantedModels()
    return client.app.state.models


def snap(api, prompt, image="both"):
    address = f"{api.root}/images/{api.toys.images[image]}/snap"
    return api.client.post(address, json={"prompt": prompt})


def test_pixels_go_in_and_pixels_come_out(api, models):
    assert snap(api, [320, 120]).json() == {"box": [160, 120, 480, 240]}
    assert snap(api, [-30, 48, 320, 900]).status_code == 200
    assert [call.prompt for call in models.asked] == [(0.5, 0.25), (0, 0.1, 0.5, 1)]
    models.box = ()
    assert snap(api, [320, 120]).json() == {"box": None}

    prepared = api.client.post(f"{api.root}/images/{api.toys.images['faint']}/snap/prepare")
    assert prepared.status_code == 204
    assert [(call.path.name, call.prompt) for call in models.hinted] == [("faint.jpg", ())]


def test_bad_prompts_and_files_never_reach_the_model(api, models):
    for prompt in ([], [1], [1, 2, 3], [641, 5], [50, 50, 40, 60], [700, 0, 800, 50], ["a", 1]):
        assert snap(api, prompt).status_code == 422, prompt
    assert [snap(api, [5, 5], held).status_code for held in ("test", "held-out")] == [404, 404]
    (api.toys.folder / "both.jpg").write_bytes(b"other pixels")
    (api.toys.folder / "faint.jpg").unlink()
    assert [snap(api, [5, 5], image).status_code for image in ("both", "faint")] == [409, 404]
    assert models.asked == []


def test_sam_embeds_an_image_once_for_every_prompt(api, tmp_path, monkeypatch):
    from capsight.learning.sam import Sam
    from capsight.services.short_calls.answering import LoadedModels

    embedded, embed = [], Sam.embed
    monkeypatch.setattr(Sam, "embed", lambda *given: embedded.append(1) or embed(*given))
    loaded, path = LoadedModels(), api.toys.folder / "both.jpg"
    image = {"model": write_sam(tmp_path / "sam"), "path": path, "digest": "a"}
    loaded.hint(Snap(**image), 0)
    for prompt in ((0.5, 0.5), (0, 0, 1, 1)):
        x0, y0, x1, y1 = loaded.ask(Snap(**image, prompt=prompt))
        assert 0 <= x0 < x1 <= 1
        assert 0 <= y0 < y1 <= 1
    assert len(embedded) == 1
    loaded.ask(Snap(**image | {"digest": "b"}))
    assert len(embedded) == 2


def test_a_model_that_failed_to_load_is_not_tried_again_at_once(tmp_path):
    from capsight.services.short_calls.answering import LoadedModels

    stages = []
    loaded = LoadedModels(lambda stage, *counts: stages.append(stage))
    for _ in range(2):
        with pytest.raises(ModelError, match="no model folder"):
            loaded.ask(Snap(model=str(tmp_path / "none"), path=tmp_path, digest="a"))
    assert len(stages) == 1
