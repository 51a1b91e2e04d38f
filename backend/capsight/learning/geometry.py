"""Box geometry on tensors. Corners are fractions of the image, and shapes broadcast."""

import torch
from torch import Tensor

_TINY = 1e-9


def area(boxes: Tensor) -> Tensor:
    x0, y0, x1, y1 = boxes.unbind(-1)
    return (x1 - x0) * (y1 - y0)


def intersection(first: Tensor, second: Tensor) -> Tensor:
    return _shared_side(first, second, 0) * _shared_side(first, second, 1)


def iou(first: Tensor, second: Tensor) -> Tensor:
    shared = intersection(first, second)
    return shared / (area(first) + area(second) - shared + _TINY)


def mirrored(boxes: Tensor) -> Tensor:
    x0, y0, x1, y1 = boxes.unbind(-1)
    return torch.stack([1 - x1, y0, 1 - x0, y1], dim=-1)


def _shared_side(first: Tensor, second: Tensor, axis: int) -> Tensor:
    high = torch.minimum(first[..., axis + 2], second[..., axis + 2])
    return (high - torch.maximum(first[..., axis], second[..., axis])).clamp(min=0)
