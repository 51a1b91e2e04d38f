import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from benchmarks.corruption import LABEL_MISTAKES, PLACE_MISTAKES, corners, corrupted
from benchmarks.objectlab import objectlab
from capsight.core.boxes import iou
from capsight.core.detections import Detections

TRUE = {
    "images": [{"id": n, "width": 300, "height": 200} for n in range(60)],
    "categories": [{"id": n, "supercategory": n // 2} for n in range(4)],
    "annotations": [
        {"image_id": n // 2, "category_id": n % 4, "bbox": [30 + n % 2 * 150, 50, 80, 90]}
        for n in range(120)
    ],
}


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(0, 999))
def test_a_tenth_of_the_boxes_get_one_real_mistake(seed):
    planted = corrupted(TRUE, seed)
    assert planted == corrupted(TRUE, seed)
    counts = {"label": 0, "place": 0}
    for box, true in zip(planted["annotations"], TRUE["annotations"], strict=True):
        renamed = box["category_id"] != true["category_id"]
        moved = iou(corners(box), corners(true)).item() < 0.5
        mistake = box.get("mistake")
        assert (renamed, moved) == (mistake in LABEL_MISTAKES, mistake in PLACE_MISTAKES)
        counts = {"label": counts["label"] + renamed, "place": counts["place"] + moved}
    assert counts == {"label": 6, "place": 6}


def test_the_baseline_finds_the_mistakes_when_the_detector_is_perfect():
    def boxes(listed):
        return Detections.of([*map(corners, listed)], [b["category_id"] for b in listed], 0.99)

    planted = corrupted(TRUE, 0)["annotations"]
    images = np.array([box["image_id"] for box in planted])
    found = {n: boxes(TRUE["annotations"])[images == n] for n in range(60)}
    by_box, by_image = objectlab(boxes(planted), images, found, range(4))[0]
    wrong = np.array(["mistake" in box for box in planted])
    assert average_precision_score(wrong, by_box) > 0.8
    assert average_precision_score(wrong.reshape(60, 2).any(axis=1), by_image) > 0.9
