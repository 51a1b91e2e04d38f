"""Reading a feature map inside boxes. Both ways are matrix products, which every device has."""

import torch
from torch import Tensor


def pool(tokens: Tensor, boxes: Tensor, spread: float) -> Tensor:
    """The mean token (B, K, channels) under a bell on each box, `spread` box sides wide."""
    grid = tokens.shape[1]
    middle, sides = _middle_and_sides(boxes)
    widths = (sides * spread).clamp(min=0.4 / grid)
    # The floor keeps far tokens' shares from becoming denormal floats, which are slow.
    falloff = (-0.5 * ((_steps(grid, boxes) - middle) / widths) ** 2).clamp(min=-20)
    across, down = falloff.softmax(dim=-1).unbind(2)
    return (down[..., None] * across[..., None, :]).flatten(2) @ tokens.flatten(1, 2)


def crop(maps: Tensor, boxes: Tensor, size: int, context: float) -> Tensor:
    """Resample each box's own maps (B, K, channels, grid, grid) to `size` × `size`.

    The window is `context` times the box. What lies outside the image reads as 0.
    """
    grid = maps.shape[-1]
    middle, sides = _middle_and_sides(boxes)
    window = sides.clamp(min=1 / grid) * context
    places = (middle + window * (_steps(size, boxes) - 0.5))[..., None]  # (B, K, 2, size, 1)
    reach = (window / size).clamp(min=1 / grid)[..., None]
    tents = (1 - (places - _steps(grid, boxes)).abs() / reach).clamp(min=0) / (reach * grid)
    across, down = tents.unbind(2)  # (B, K, size, grid)
    narrow: Tensor = (maps.flatten(2, 3) @ across.transpose(2, 3)).unflatten(2, (-1, grid))
    return down[:, :, None] @ narrow


def _middle_and_sides(boxes: Tensor) -> tuple[Tensor, Tensor]:
    low, high = boxes[..., :2, None], boxes[..., 2:, None]  # (B, K, 2, 1)
    return (low + high) / 2, high - low


def _steps(count: int, like: Tensor) -> Tensor:
    return (torch.arange(count, device=like.device) + 0.5) / count
