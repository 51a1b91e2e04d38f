"""A class-free refiner, which moves a box's sides and judges how well the result fits.

It looks at how much the tokens around a box resemble those inside it, in the box's own frame. A
zebra and a cup look alike in such maps, at any size, so a few hundred boxes teach it all labels.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from capsight.learning.pooling import crop, pool
from capsight.learning.pyramid import convolution

_SIZE = 16
_CONTEXT = 2.0
_WIDTH = 24
_LEARNED_MAPS = 4
_FIXED_MAPS = 6


class Refiner(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.learned = nn.Linear(channels, _LEARNED_MAPS)
        self.body = nn.Sequential(
            convolution(_FIXED_MAPS + _LEARNED_MAPS, _WIDTH, stride=2),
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

    def forward(self, tokens: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Better boxes (B, K, 4), and the logit (B, K) that each of them fits an object."""
        boxes = boxes.detach().clamp(0, 1)
        unit = functional.normalize(tokens, dim=-1)
        shared = self._image_maps(unit)[:, None].expand(-1, boxes.shape[1], -1, -1, -1)
        maps = torch.cat([_likeness(unit, boxes), shared], dim=2)  # (B, K, maps, grid, grid)
        crops = crop(maps, boxes, _SIZE, _CONTEXT).flatten(0, 1)
        seen = self.body(crops.contiguous(memory_format=torch.channels_last))
        sides = (boxes[..., 2:] - boxes[..., :2]).clamp(min=1 / tokens.shape[1])
        raw = self.output(seen.unflatten(0, boxes.shape[:2]) + self.scale(sides.log() + 1.3))
        moved = boxes + 0.25 * raw[..., :4] * sides.repeat(1, 1, 2)
        low = moved[..., :2]
        return torch.cat([low, torch.maximum(moved[..., 2:], low + 0.005)], dim=-1), raw[..., 4]

    def _image_maps(self, unit: Tensor) -> Tensor:
        """Edges between neighbouring tokens, the image's extent, and a few learned maps."""
        below = functional.pad(1 - (unit[:, 1:] * unit[:, :-1]).sum(dim=-1), (0, 0, 0, 1))
        beside = functional.pad(1 - (unit[:, :, 1:] * unit[:, :, :-1]).sum(dim=-1), (0, 1))
        fixed = torch.stack([4 * below, 4 * beside, torch.ones_like(below)], dim=1)
        return torch.cat([fixed, 8 * self.learned(unit).permute(0, 3, 1, 2)], dim=1)


def _likeness(unit: Tensor, boxes: Tensor) -> Tensor:
    """Every token's cosine with a box's body, its core, and what sets it off from its setting."""
    body, core, setting = (pool(unit, boxes, spread) for spread in (0.22, 0.08, 0.8))
    queries = functional.normalize(torch.stack([body, core, body - setting], dim=2), dim=-1)
    cosines = queries.flatten(1, 2) @ unit.flatten(1, 2).transpose(1, 2)
    return 3 * cosines.view(*queries.shape[:3], *unit.shape[1:3])
