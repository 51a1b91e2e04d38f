from pathlib import Path

import torch

from capsight.core.detections import Detections
from capsight.learning.backbone import Projection
from capsight.learning.calibration import Calibration
from capsight.learning.detection import detect_batch
from capsight.learning.detector import Detector, continued, new_head
from capsight.learning.examples import Example, Picture
from capsight.learning.prototypes import prototypes

BOX = [0.25, 0.25, 0.5, 0.5]


def planted(shots):
    """Channel 0 everywhere, but inside BOX, where it is the channel that the digest names."""
    tokens = torch.zeros(len(shots), 16, 16, 4)
    tokens[..., 0] = 1
    for row, (picture, _) in enumerate(shots):
        tokens[row, 4:8, 4:8] = torch.eye(4)[int(picture.digest)]
    return tokens


def test_a_prototype_points_from_the_setting_to_the_object_and_people_count_most():
    box = Detections.of([BOX], [1])
    examples = [
        Example(Picture(Path(), "2"), known=box),
        *(Example(Picture(Path(), "3"), silver=box) for _ in range(3)),
    ]
    unseen, seen = prototypes(examples, planted, torch.ones(2, 4))
    assert not unseen.any()
    assert seen[0] < 0 == seen[1] < seen[3] < seen[2] / 2
    assert torch.isclose(seen.norm(), torch.tensor(1.0))


def test_reordered_labels_take_all_that_was_learned_of_them_along():
    projection = Projection.fitted("any", 112, torch.randn(2, 6, 6, 2, 4))
    head = new_head(projection, 3, torch.device("cpu"))
    for learned in (head.classifier.weight, head.refiner.prototypes, head.refiner.habits):
        torch.nn.init.normal_(learned, std=0.2)
    moved = continued(Detector(projection, head, Calibration()), [2, 0, 1])
    tokens = torch.randn(1, 6, 6, 8)
    [before], [after] = detect_batch(head, tokens), detect_batch(moved.head, tokens)
    assert [[2, 0, 1][label] for label in after.labels[:10]] == before.labels[:10].tolist()
    assert abs(after.boxes[:10] - before.boxes[:10]).max() < 1e-4
