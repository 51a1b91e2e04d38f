from types import SimpleNamespace

import numpy as np
import pytest

from capsight.core.detections import Detections
from capsight.core.errors import ConflictError
from capsight.learning.descriptors import feature_file
from capsight.services.rounds.vectors import RoundVectors
from capsight.services.search.boxes import nearest_objects

WHOLE, SHIFTED, PART, ASIDE = (0, 0, 50, 100), (2, 0, 52, 100), (10, 10, 30, 30), (60, 0, 100, 100)
FOUND = [  # image, box, label, look
    (1, WHOLE, 1, (100, 0)),
    (1, SHIFTED, 2, (100, 0)),
    (1, ASIDE, 1, (100, 50)),
    (2, WHOLE, 1, (100, 10)),
    (2, SHIFTED, 2, (100, 1)),
    (2, PART, 1, (100, 2)),
    (2, PART, 3, (0, 100)),
]
VECTORS = RoundVectors(
    *[None] * 4,
    found=Detections.of([row[1] for row in FOUND], [row[2] for row in FOUND]),
    found_image_ids=np.array([row[0] for row in FOUND]),
    found_bytes=np.array([row[3] for row in FOUND], dtype=np.int8),
    scale=np.ones(2, dtype=np.float32),
    features_key="key",
)
IMAGE = SimpleNamespace(id=1, path="one.jpg", digest="abc", width=100, height=100)


def nearest(home, box, allowed=True):
    return nearest_objects(home, VECTORS, IMAGE, box, np.full(len(FOUND), allowed))[0].tolist()


def test_each_object_comes_once_and_the_example_never(home):
    assert nearest(home, WHOLE) == [3, 2, 6]
    assert nearest(home, WHOLE, allowed=False) == []


def test_a_drawn_box_is_described_from_the_images_features(home):
    with pytest.raises(ConflictError, match="Update"):
        nearest(home, PART)
    path = feature_file(home.cache, "key", "abc", 0)
    path.parent.mkdir(parents=True)
    np.save(path, np.tile(np.array([0, 9], dtype=np.int8), (4, 4, 1)))
    assert nearest(home, PART)[0] == 6
