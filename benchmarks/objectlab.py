"""The baseline for Second look: ObjectLab (Tkachenko, Thyagarajan and Mueller, 2023)."""

from collections.abc import Mapping, Sequence

import numpy as np
from cleanlab.object_detection import rank

from capsight.core.boxes import Floats, Ints
from capsight.core.detections import Detections

LOW = (0.5, 0.05, 0.2, 0.8, 1.0)
HIGH = (0.95, 0.2, 0.5, 0.65, 0.8, 1.0)
"""The confidences from which a detection counts for a bad location, and for the other errors.

cleanlab's defaults come first. Calibrated confidences seldom reach 0.95, so others are tried too;
1 switches a score off.
"""


def objectlab(
    drawn: Detections, image_ids: Ints, found: Mapping[int, Detections], label_ids: Sequence[int]
) -> list[tuple[Floats, Floats]]:
    """For each pair of thresholds, how wrong each box is, and each image of `found`.

    A box has the worse of its two scores, for a bad location and for a swapped label.
    """
    rows = [np.flatnonzero(image_ids == image_id) for image_id in found]
    labels = [
        {"bboxes": drawn.boxes[own], "labels": np.searchsorted(label_ids, drawn.labels[own])}
        for own in rows
    ]
    predictions = []
    for each in found.values():
        by_label = np.empty(len(label_ids), dtype=object)
        for position, label_id in enumerate(label_ids):
            own = each[each.labels == label_id]
            by_label[position] = np.column_stack([own.boxes, own.scores])
        predictions.append(by_label)

    given = {"labels": labels, "predictions": predictions}
    places = [rank.compute_badloc_box_scores(**given, low_probability_threshold=t) for t in LOW]
    results = []
    for high in HIGH:
        swaps = rank.compute_swap_box_scores(**given, high_probability_threshold=high)
        overlooked = rank.compute_overlooked_box_scores(**given, high_probability_threshold=high)
        others = rank.pool_box_scores_per_image(swaps) * rank.pool_box_scores_per_image(overlooked)
        for placed in places:
            by_box = np.empty(len(drawn), dtype=np.float32)
            by_box[np.concatenate(rows)] = np.minimum(np.concatenate(placed), np.concatenate(swaps))
            # The geometric mean of `get_label_quality_scores`, which takes no thresholds.
            by_image = np.cbrt(others * rank.pool_box_scores_per_image(placed))
            results.append((1 - by_box, 1 - by_image))
    by_default = rank.get_label_quality_scores(labels, predictions, verbose=False)
    return [(results[0][0], 1 - by_default), *results[1:]]
