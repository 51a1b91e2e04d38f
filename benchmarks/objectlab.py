"""The baseline for Second look: ObjectLab (Tkachenko, Thyagarajan and Mueller, 2023)."""

from collections.abc import Mapping, Sequence

import numpy as np
from cleanlab.object_detection import rank

from capsight.core.boxes import Floats, Ints
from capsight.core.detections import Detections

THRESHOLDS = ((None, None), *((low, high) for low in (0.05, 0.2, 0.5) for high in (0.2, 0.5, 0.8)))
"""The confidences from which detections count: cleanlab's defaults, then laxer ones.

The defaults are 0.5 and 0.95, which calibrated confidences seldom reach.
"""


def objectlab(
    drawn: Detections, image_ids: Ints, found: Mapping[int, Detections], label_ids: Sequence[int]
) -> list[tuple[Floats, Floats]]:
    """For each of `THRESHOLDS`, how wrong each box is and each image of `found`.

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
    results = []
    for low, high in THRESHOLDS:
        places = rank.compute_badloc_box_scores(**given, low_probability_threshold=low)
        swaps = rank.compute_swap_box_scores(**given, high_probability_threshold=high)
        overlooked = rank.compute_overlooked_box_scores(**given, high_probability_threshold=high)
        by_box = np.empty(len(drawn), dtype=np.float32)
        by_box[np.concatenate(rows)] = np.minimum(np.concatenate(places), np.concatenate(swaps))
        if low is None:
            by_image = rank.get_label_quality_scores(labels, predictions, verbose=False)
        else:  # The same geometric mean, which the function above takes only at the defaults.
            pooled = [rank.pool_box_scores_per_image(one) for one in (places, swaps, overlooked)]
            by_image = np.cbrt(np.prod(pooled, axis=0))
        results.append((1 - by_box, 1 - by_image))
    return results
