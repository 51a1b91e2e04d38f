"""Examining a round's detections on the test images, once, so that reading the results is quick."""

from collections.abc import Sequence

import numpy as np

from capsight.core.boxes import Flags, Ints
from capsight.core.detections import Detections
from capsight.core.words import CONFIDENT
from capsight.db.tables import Round
from capsight.evaluation.confusion import pair_up
from capsight.evaluation.error_kinds import ErrorKind, Errors, error_costs, find_errors
from capsight.evaluation.matching import NOTHING, Matches, match
from capsight.evaluation.precision_recall import (
    centred,
    curves,
    draw_images,
    mean_over_labels,
    resampled_ap,
)
from capsight.services.history.examination import Examination
from capsight.services.home import Home
from capsight.services.rounds.snapshot import Item, Snapshot


def examine_round(
    home: Home, snapshot: Snapshot, round_: Round, test: Sequence[Item], found: Sequence[Detections]
) -> None:
    """Store what the Rounds screen shows. `test` and `found` are those given to `score_round`."""
    # Only the images in the test key, so that rounds with one key share their bootstrap draws.
    gold = [n for n, item in enumerate(test) if item.said.complete]
    matches = match([snapshot.truth(test[n]) for n in gold], [found[n] for n in gold])
    labels, boxes = np.unique(matches.true.labels, return_counts=True)
    draws = resampled_ap(matches, labels, draw_images(matches.images))
    precision = curves(matches.found, matches.hit != NOTHING, labels, boxes)
    ap50 = precision.mean(axis=1)
    errors = find_errors(matches)

    # A row or a label of NOTHING picks the last entry, which is appended for it.
    label_ids = np.array([*snapshot.label_ids, NOTHING], dtype=np.int64)
    blank = Detections.of([0, 0, 0, 0], [NOTHING], 0)
    true_rows, found_rows = pair_up(matches)
    true = Detections.join([matches.true, blank])[true_rows]
    taken = Detections.join([matches.found, blank])[found_rows]
    images = np.maximum(
        np.append(matches.true_image, NOTHING)[true_rows],
        np.append(matches.found_image, NOTHING)[found_rows],
    )
    Examination(
        label_ids=label_ids[labels],
        curves=precision,
        draws=centred(draws, ap50),
        mean_draws=centred(mean_over_labels(draws), mean_over_labels(ap50)),
        costs=error_costs(matches, errors, labels, boxes),
        counts=_counts(matches, errors, labels),
        image_ids=np.array([test[n].image.id for n in gold], dtype=np.int64)[images],
        true_ids=label_ids[true.labels],
        true_boxes=true.boxes,
        found_ids=label_ids[taken.labels],
        found_boxes=taken.boxes,
        confidences=taken.scores,
    ).save(home, round_.folder)


def _counts(matches: Matches, errors: Errors, labels: Ints) -> Ints:
    def count(kind: ErrorKind, wrong: Flags) -> Ints:
        boxes = matches.true if kind is ErrorKind.MISSED else matches.found
        named = np.sort(boxes.labels[wrong & (boxes.scores >= CONFIDENT)])
        return named.searchsorted(labels, side="right") - named.searchsorted(labels)

    return np.stack([count(kind, errors.wrong[kind]) for kind in ErrorKind], axis=1)
