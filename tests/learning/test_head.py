import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torchvision.ops import box_iou, roi_align

from capsight.core import boxes as plain
from capsight.learning.detection import detect_batch
from capsight.learning.geometry import iou
from capsight.learning.head import Head
from capsight.learning.pooling import crop
from capsight.learning.pyramid import Pyramid

SEEDS = st.integers(0, 2**31 - 1)


@settings(max_examples=10)
@given(SEEDS, st.integers(2, 13))
def test_detections_are_sound_and_do_not_depend_on_the_batch(seed, grid):
    torch.manual_seed(seed)
    head, tokens = Head(grid, 8, 3), torch.randn(3, grid, grid, 8)
    torch.nn.init.normal_(head.classifier.weight, std=0.2)
    torch.nn.init.normal_(head.pyramid.output.weight, std=0.5)
    batched, (alone,) = detect_batch(head, tokens)[1], detect_batch(head, tokens[1:2])
    assert batched.boxes[:5] == pytest.approx(alone.boxes[:5], abs=1e-3)
    assert len(alone)
    assert (np.diff(alone.scores) <= 0).all()
    assert 0 <= alone.boxes.min() <= alone.boxes.max() <= 1
    assert (plain.area(alone.boxes) > 0).all()
    same = plain.iou(alone.boxes, alone.boxes) * (alone.labels[:, None] == alone.labels)
    assert np.triu(same, 1).max() < 0.5  # or else confirming one would hide the other


@given(st.integers(1, 30))
def test_a_cells_opposite_is_its_mirror_image(grid):
    pyramid = Pyramid(grid, 4)
    x, y = pyramid.centres.T
    assert torch.allclose(pyramid.centres[pyramid.opposite], torch.stack([1 - x, y], 1), atol=1e-6)


@given(SEEDS)
def test_iou_and_crops_equal_torchvisions(seed):
    torch.manual_seed(seed)
    low = 0.25 + 0.2 * torch.rand(4, 2)
    boxes = torch.cat([low, low + 0.1 + 0.15 * torch.rand(4, 2)], dim=1)
    assert torch.allclose(iou(boxes[:, None], boxes), box_iou(boxes, boxes), atol=1e-5)
    maps = torch.randn(1, 3, 12, 12)
    ours = crop(maps[:, None].expand(1, 4, 3, 12, 12), boxes[None], size=8, context=1)[0]
    theirs = roi_align(maps, [boxes], 8, spatial_scale=12, sampling_ratio=1, aligned=True)
    assert torch.allclose(ours, theirs, atol=1e-4)
