"""The refiner, which moves a box's sides and judges how well the result fits.

It looks at maps in the box's own frame: how much the tokens resemble those inside the box, and how
much they look like the box's label. A zebra and a cup look alike in such maps, at any size, so a
few hundred boxes teach it all labels. A label's own boxes then say which tokens belong to it, and
what shape it tends to have.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from capsight.learning.pooling import crop, pool
from capsight.learning.pyramid import convolution

LABEL_MAPS = 2
FIRST_WEIGHTS = "body.0.0.weight"

_SIZE = 16
_CONTEXT = 2.0
_WIDTH = 24
_LEARNED_MAPS = 4
_FIXED_MAPS = 6


@dataclass(frozen=True)
class Scene:
    """What the refiner needs of B images, whichever boxes it is given."""

    unit: Tensor  # (B, grid, grid, channels): the tokens, at length 1
    maps: Tensor  # (B, maps, grid, grid)
    chances: Tensor  # (B, grid², labels): the classifier's, for each token alone


class Refiner(nn.Module):
    prototypes: Tensor

    def __init__(self, channels: int, labels: int) -> None:
        super().__init__()
        self.learned = nn.Linear(channels, _LEARNED_MAPS)
        self.body = nn.Sequential(
            convolution(_FIXED_MAPS + _LEARNED_MAPS + LABEL_MAPS, _WIDTH, stride=2),
            convolution(_WIDTH, _WIDTH),
            convolution(_WIDTH, 2 * _WIDTH, stride=2),
            nn.Flatten(),
            nn.Linear(2 * _WIDTH * (_SIZE // 4) ** 2, 128),
            nn.ReLU(),
        )
        self.scale = nn.Sequential(nn.Linear(2, 128), nn.ReLU())
        self.output = nn.Linear(128, 5)
        with torch.no_grad():
            self.output.weight.mul_(0.1)
            self.get_parameter(FIRST_WEIGHTS)[:, -LABEL_MAPS:] = 0
        self.register_buffer("prototypes", torch.zeros(labels, channels))
        # Each output's shift for a label: linear in the logarithms of the box's sides.
        self.habits = nn.Parameter(torch.zeros(labels, 5 * 3))

    def scene(self, unit: Tensor, chances: Tensor) -> Scene:
        """With edges between neighbouring tokens, the image's extent, and a few learned maps."""
        below = functional.pad(1 - (unit[:, 1:] * unit[:, :-1]).sum(dim=-1), (0, 0, 0, 1))
        beside = functional.pad(1 - (unit[:, :, 1:] * unit[:, :, :-1]).sum(dim=-1), (0, 1))
        fixed = torch.stack([4 * below, 4 * beside, torch.ones_like(below)], dim=1)
        learned = 8 * self.learned(unit).permute(0, 3, 1, 2)
        return Scene(unit, torch.cat([fixed, learned], dim=1), chances)

    def forward(self, scene: Scene, boxes: Tensor, chances: Tensor) -> tuple[Tensor, Tensor]:
        """Better boxes (B, K, 4), and the logit (B, K) that each of them fits an object.

        `boxes` lie inside the image, and `chances` (B, K, labels) are of each one's label. A
        label without a prototype tells the refiner nothing.
        """
        chances = chances * self.prototypes.any(dim=1)
        shared = scene.maps[:, None].expand(-1, boxes.shape[1], -1, -1, -1)
        maps = [_likeness(scene.unit, boxes), shared, self._label_maps(scene, chances)]
        crops = crop(torch.cat(maps, dim=2), boxes, _SIZE, _CONTEXT).flatten(0, 1)
        seen = self.body(crops.contiguous(memory_format=torch.channels_last))
        sides = (boxes[..., 2:] - boxes[..., :2]).clamp(min=1 / scene.unit.shape[1])
        size = sides.log() + 1.3
        raw = self.output(seen.unflatten(0, boxes.shape[:2]) + self.scale(size))
        habits = (chances @ self.habits).unflatten(-1, (5, 3))
        raw = raw + (habits * functional.pad(size, (0, 1), value=1)[..., None, :]).sum(dim=-1)
        moved = boxes + 0.25 * raw[..., :4] * sides.repeat(1, 1, 2)
        low = moved[..., :2]
        return torch.cat([low, torch.maximum(moved[..., 2:], low + 0.005)], dim=-1), raw[..., 4]

    def _label_maps(self, scene: Scene, chances: Tensor) -> Tensor:
        """Each token's chance of having the box's label, and its cosine with that prototype."""
        named = chances @ scene.chances.transpose(1, 2)
        cosines = chances @ self.prototypes @ scene.unit.flatten(1, 2).transpose(1, 2)
        return torch.stack([2 * named, 4 * cosines], dim=2).view(
            *chances.shape[:2], LABEL_MAPS, *scene.unit.shape[1:3]
        )


def _likeness(unit: Tensor, boxes: Tensor) -> Tensor:
    """Every token's cosine with a box's body, its core, and what sets it off from its setting."""
    body, core, setting = (pool(unit, boxes, spread) for spread in (0.22, 0.08, 0.8))
    queries = functional.normalize(torch.stack([body, core, body - setting], dim=2), dim=-1)
    cosines = queries.flatten(1, 2) @ unit.flatten(1, 2).transpose(1, 2)
    return 3 * cosines.view(*queries.shape[:3], *unit.shape[1:3])
