"""The baseline for times: one training epoch of torchvision's SSD300."""

import time

import torch
from torchvision.models.detection import ssd300_vgg16

from capsight.learning.devices import frozen_precision, pick_device

_BATCH = 8
_TIMED_BATCHES = 3


def epoch_seconds(images: int, labels: int) -> float:
    """A few batches, scaled up, in the backbone's precision. Decoding images is not counted."""
    device = pick_device()
    precision = frozen_precision(device)
    torch.manual_seed(0)
    model = ssd300_vgg16(weights=None, weights_backbone=None, num_classes=labels + 1).to(device)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-5, momentum=0.9)
    batch = list(torch.rand(_BATCH, 3, 300, 300, device=device))
    corners = torch.tensor([[20.0, 30, 150, 200], [100, 80, 280, 290]], device=device)
    targets = [{"boxes": corners, "labels": torch.tensor([1, 2], device=device)}] * _BATCH
    times = []
    for _ in range(1 + _TIMED_BATCHES):  # The first warms up.
        started = time.perf_counter()
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            loss = torch.stack(list(model(batch, targets).values())).sum()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        loss.item()  # Waits for the device.
        times.append(time.perf_counter() - started)
    return min(times[1:]) / _BATCH * images
