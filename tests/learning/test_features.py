import PIL.Image
import pytest
import torch
import transformers

from capsight.learning import devices
from capsight.learning.backbone import Backbone, Projection
from capsight.learning.examples import Picture
from capsight.learning.features import FeatureCache, fit_cache
from tests import shapes

CPU = torch.device("cpu")


def test_filling_computes_only_what_is_missing_or_cut_off(tiny, tmp_path):
    pictures = [Picture(tmp_path / f"{n}.png", f"{n}" * 64) for n in range(3)]
    for picture in pictures:
        shapes.draw(picture.path, picture.digest)
    cache = fit_cache(tmp_path / "cache", tiny["backbone"], 112, pictures, CPU)
    shots = [(picture, view) for picture in pictures for view in range(3)]
    cache.fill(shots)
    before = cache(shots)
    assert before.shape == (9, 8, 8, 64)

    lost, cut, *_ = sorted(tmp_path.rglob("*-2.npy"))
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:500])
    reports = []
    cache.fill(shots, lambda *report: reports.append(report[1:]))
    assert (reports[0], reports[-1]) == ((7, 9), (9, 9))
    assert (cache(shots) - before).abs().mean() < 0.01


def test_a_sample_of_one_flat_colour_gives_finite_features():
    projection = Projection.fitted("any", 112, torch.ones(2, 4, 4, 2, 8))
    assert (projection.encode(torch.randn(1, 4, 4, 2, 8)) * projection.scale).isfinite().all()


@pytest.mark.parametrize(
    ("config", "grid"),
    [
        (transformers.ViTConfig(hidden_size=24, num_hidden_layers=2, intermediate_size=8), 6),
        (
            transformers.ResNetConfig(
                embedding_size=8, hidden_sizes=[8, 8, 16, 24], depths=[1] * 4
            ),
            6,
        ),
    ],
)
def test_other_kinds_of_backbone(config, grid, tmp_path):
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    layers = Backbone(str(tmp_path), 96, CPU)([PIL.Image.new("RGB", (96, 96))])
    assert layers.shape == (1, grid, grid, 2, 24)


@pytest.mark.parametrize(
    ("cuda", "mps", "picked"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_best_device_is_picked(cuda, mps, picked, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert devices.pick_device().type == picked


def test_a_released_projection_still_finds_the_features_that_it_cached(tmp_path):
    tensors = {"mean": torch.zeros(2), "matrix": torch.eye(2), "scale": torch.ones(2)}
    released = Projection.of(tensors, {"backbone": "any", "pixels": 112, "grid": 8, "images": 2})
    for projection in (released, Projection.of(*released.parts())):
        assert FeatureCache(tmp_path, projection, CPU).key == "3a1049b6b08d650092142eb9"
