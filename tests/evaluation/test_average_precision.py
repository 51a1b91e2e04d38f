import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from capsight.core.detections import Detections
from capsight.evaluation.average_precision import Truth, average_precision, mean_average_precision

LABELS = frozenset(range(4))


def scene(random):
    count = random.integers(0, 6)
    low = random.uniform(0, 300, (count, 2))
    boxes = np.hstack([low, low + random.uniform(10, 150, (count, 2))])
    labels = random.integers(0, 4, count)
    truth = Truth(Detections.of(boxes, labels), random.random(count) < 0.15, LABELS)
    guesses = np.repeat(boxes, 3, axis=0) + random.uniform(-4.9, 4.9, (3 * count, 4))
    named = np.where(random.random(3 * count) < 0.7, np.repeat(labels, 3), 0)
    return truth, Detections.of(guesses, named, random.random(3 * count))


def coco_evaluation(truths, detections):
    def rows(image, found):
        for (x0, y0, x1, y1), label in zip(found.boxes.tolist(), found.labels, strict=True):
            yield {"image_id": image, "category_id": int(label), "bbox": [x0, y0, x1 - x0, y1 - y0]}

    true = [
        {**row, "iscrowd": int(crowd), "area": row["bbox"][2] * row["bbox"][3]}
        for image, truth in enumerate(truths)
        for row, crowd in zip(rows(image, truth.objects), truth.crowd, strict=True)
    ]
    found = [
        {**row, "score": float(score)}
        for image, boxes in enumerate(detections)
        for row, score in zip(rows(image, boxes), boxes.scores, strict=True)
    ]
    coco = COCO()
    coco.dataset = {
        "info": {},
        "images": [{"id": image} for image in range(len(truths))],
        "categories": [{"id": label} for label in LABELS],
        "annotations": [{**row, "id": number} for number, row in enumerate(true, start=1)],
    }
    coco.createIndex()
    evaluation = COCOeval(coco, coco.loadRes(found), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    return evaluation


def reference(truths, detections):
    evaluation = coco_evaluation(truths, detections)
    evaluation.summarize()
    return 100 * evaluation.stats[:3]


@settings(max_examples=20)
@given(st.integers(0, 2**32 - 1))
def test_equals_pycocotools_also_in_fractions_of_the_image(seed):
    random = np.random.default_rng(seed)
    truths, detections = zip(*(scene(random) for _ in range(12)), strict=True)
    scale = (1 / 512, 1 / 1024)
    ours = mean_average_precision(
        average_precision(
            [Truth(truth.objects.scaled(*scale), truth.crowd, LABELS) for truth in truths],
            [found.scaled(*scale) for found in detections],
        )
    )
    assert [ours.ap, ours.ap50, ours.ap75] == pytest.approx(reference(truths, detections))


def test_a_label_is_not_scored_where_nobody_looked_for_it():
    box = Detections.of([0, 0, 9, 9], [1], 0.5)
    boxed = Truth(box, np.array([False]), frozenset({1}))
    found = [box, box.rescored(0.9)]
    for complete, expected in (({0}, 100), ({0, 1}, 50)):
        empty = Truth(Detections.of(), np.array([], bool), frozenset(complete))
        assert average_precision([boxed, empty], found)[1].ap50 == pytest.approx(expected)


def test_nothing_found_and_nothing_to_find():
    truth = Truth(Detections.of([0, 0, 9, 9], [1]), np.array([False]), LABELS)
    assert average_precision([truth], [Detections.of()])[1].ap50 == 0
    assert average_precision([], []) == {}
