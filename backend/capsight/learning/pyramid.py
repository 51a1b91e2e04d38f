"""The single-shot part of the head: a pyramid with one default box per cell."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

LEVELS = 4
WIDTH = 64


@dataclass(frozen=True)
class Proposals:
    """One for each of the pyramid's N cells."""

    boxes: Tensor  # (B, N, 4)
    objectness: Tensor  # (B, N), logits

    def __getitem__(self, images: slice) -> "Proposals":
        return Proposals(self.boxes[images], self.objectness[images])


class Pyramid(nn.Module):
    centres: Tensor
    reach: Tensor
    opposite: Tensor

    def __init__(self, grid: int, channels: int) -> None:
        super().__init__()
        self.grid = grid
        self.stem = convolution(channels, WIDTH, kernel=1)
        self.down = nn.ModuleList(
            nn.Sequential(convolution(WIDTH, WIDTH, stride=2), convolution(WIDTH, WIDTH))
            for _ in range(LEVELS - 1)
        )
        self.towers = nn.ModuleList(convolution(WIDTH, WIDTH) for _ in range(LEVELS))
        self.output = nn.Linear(WIDTH, 5)
        with torch.no_grad():
            self.output.weight.mul_(0.1)
            self.output.bias.copy_(torch.tensor([0, 0, 0, 0, -4.0]))
        for name, values in zip(("centres", "reach", "opposite"), _cells(grid), strict=True):
            self.register_buffer(name, values, persistent=False)

    def forward(self, tokens: Tensor) -> Proposals:
        """From tokens of shape (B, grid, grid, channels)."""
        levels = [self.stem(tokens.permute(0, 3, 1, 2))]
        for down in self.down:
            levels.append(down(levels[-1]))
        for fine in reversed(range(LEVELS - 1)):
            size = levels[fine].shape[-2:]
            levels[fine] = levels[fine] + functional.interpolate(levels[fine + 1], size=size)
        cells = [
            tower(level).permute(0, 2, 3, 1).flatten(1, 2)
            for tower, level in zip(self.towers, levels, strict=True)
        ]
        raw = self.output(torch.cat(cells, dim=1))  # (B, N, 5)
        sides = raw[..., :4].clamp(max=5).exp() * self.reach
        boxes = torch.cat([self.centres - sides[..., :2], self.centres + sides[..., 2:]], dim=-1)
        return Proposals(boxes, raw[..., 4])


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _cells(grid: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each cell's centre (N, 2), its default box's half side (N, 1) and its mirror cell (N,)."""
    centres, reach, opposite = [], [], []
    side, first = grid, 0
    for _ in range(LEVELS):
        steps = (torch.arange(side) + 0.5) / side
        centres.append(torch.cartesian_prod(steps, steps).flip(1))
        reach.append(torch.full((side * side, 1), min(1.5 / side, 0.45)))
        opposite.append(first + torch.arange(side * side).view(side, side).flip(1).flatten())
        side, first = (side + 1) // 2, first + side * side
    return torch.cat(centres), torch.cat(reach), torch.cat(opposite)
