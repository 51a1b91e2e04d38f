"""The frozen backbone, and the projection that makes its features small enough to cache."""

import inspect
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from capsight.core.progress import Progress, silent
from capsight.learning.pretrained import loading, transformer

CHANNELS = 256

_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}
_STEPS_PER_DEVIATION = 20
_LAST_LAYER_SAY = 1.5


def as_pixels(images: Sequence[Image.Image], mean: Sequence[float], std: Sequence[float]) -> Tensor:
    """(B, 3, height, width), normalised."""
    pixels = torch.from_numpy(np.stack([np.asarray(image) for image in images])) / 255
    return ((pixels - torch.tensor(mean)) / torch.tensor(std)).permute(0, 3, 1, 2)


class Backbone:
    """A vision model of the transformers library: a ViT, or a convolutional network."""

    def __init__(self, name: str, pixels: int, device: torch.device, progress: Progress = silent):
        with loading(name, progress) as folder:
            model = transformer(folder, device)
            self._model = getattr(model, "vision_model", model)
            described = folder / "preprocessor_config.json"
            facts = _IMAGENET | (json.loads(described.read_bytes()) if described.exists() else {})
            self._mean, self._std = facts["image_mean"], facts["image_std"]
            takes = inspect.signature(self._model.forward).parameters.keys()
            self._options = dict.fromkeys(takes & {"interpolate_pos_encoding"}, True)
            self([Image.new("RGB", (pixels, pixels))])  # A model of another kind fails here.

    def __call__(self, images: Sequence[Image.Image]) -> Tensor:
        """A late layer beside the last one, (B, grid, grid, 2, width)."""
        pixels = as_pixels(images, self._mean, self._std).to(self._model.device, self._model.dtype)
        output = self._model(pixel_values=pixels, output_hidden_states=True, **self._options)
        states = output.hidden_states
        if states[-1].ndim == 4:
            late = states[-2]
            last = functional.interpolate(states[-1], size=late.shape[-2:], mode="bilinear")
            late = functional.pad(late, (0, 0, 0, 0, 0, last.shape[1] - late.shape[1]))
            layers = torch.stack([late, last], dim=1).permute(0, 3, 4, 1, 2)
        else:
            grid = pixels.shape[-1] // self._model.config.patch_size
            both = torch.stack([states[3 * (len(states) - 1) // 4], states[-1]], dim=2)
            layers = both[:, -grid * grid :].unflatten(1, (grid, grid))  # no class token
        norm = getattr(self._model, "layernorm", None)
        normed: Tensor = norm(layers) if norm else functional.layer_norm(layers, layers.shape[-1:])
        return normed.float()


@dataclass(frozen=True, eq=False)
class Projection:
    """Tokens' principal components, as bytes. Times `scale`, they are half whitened."""

    backbone: str
    pixels: int
    grid: int
    images: int
    """How many images it was fitted on."""
    mean: Tensor  # (2 × width,)
    matrix: Tensor  # (2 × width, channels)
    scale: Tensor  # (channels,)
    packed: ClassVar[bool] = True
    """Its features are cached at four bits a channel."""

    @staticmethod
    def fitted(backbone: str, pixels: int, layers: Tensor) -> "Projection":
        """From the backbone's output for a sample of images."""
        tokens = layers.flatten(0, 2)  # (tokens, 2, width)
        mean = tokens.mean(dim=0)
        spread = (tokens - mean).square().mean(dim=(0, 2)).sqrt().clamp(min=1e-6)
        emphasis = (torch.tensor([1, _LAST_LAYER_SAY]) / spread)[:, None].expand_as(mean).flatten()
        centred = (tokens - mean).flatten(1) * emphasis
        variance, axes = torch.linalg.eigh((centred.T @ centred).double() / len(centred))
        # A floor keeps directions that a plain sample lacks from swamping other images.
        variance = variance.flip(0)[:CHANNELS].clamp(min=1e-4 * variance.max().item() + 1e-9)
        deviation, axes = variance.float().sqrt(), axes.flip(1)[:, :CHANNELS].float()
        return Projection(
            backbone,
            pixels,
            grid=layers.shape[1],
            images=len(layers),
            mean=mean.flatten(),
            matrix=emphasis[:, None] * axes / deviation * _STEPS_PER_DEVIATION,
            scale=(deviation / deviation.mean()).sqrt() / _STEPS_PER_DEVIATION,
        )

    def encode(self, layers: Tensor) -> Tensor:
        """(B, grid, grid, channels) of int8, on the CPU."""
        centred = layers.flatten(3) - self.mean.to(layers.device)
        return (centred @ self.matrix.to(layers.device)).round().clamp(-127, 127).char().cpu()

    @staticmethod
    def of(tensors: dict[str, Any], facts: dict[str, Any]) -> "Projection":
        """The reverse of `parts`."""
        fields = {name: value for name, value in facts.items() if name != "packed"}
        return (Projection if facts.get("packed") else _Unpacked)(**tensors, **fields)

    def parts(self) -> tuple[dict[str, Tensor], dict[str, object]]:
        """Its tensors and its other fields, for saving."""
        tensors = {name: v for name, v in vars(self).items() if isinstance(v, Tensor)}
        facts = {name: v for name, v in vars(self).items() if name not in tensors}
        return tensors, facts | {"packed": self.packed}


@dataclass(frozen=True, eq=False)
class _Unpacked(Projection):
    """That of detector format 1 and its updates, which keep their features and their results."""

    packed = False
