"""What is wrong with a flagged claim, and what would put it right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from capsight.analytics.second_look import doubt
from capsight.analytics.second_look.evidence import Evidence, Scene, Testimony, testify
from capsight.core.annotations import SAME_OBJECT, Act, DecisionKind, LabelledBox
from capsight.core.boxes import Floats, Ints, iou
from capsight.core.detections import Detections
from capsight.learning.descriptors import describe_boxes
from capsight.services.second_look.cases import Case, Viewpoint
from capsight.services.second_look.claims import Claim, Subject
from capsight.services.second_look.judging import Court
from capsight.services.second_look.views import FlagKind

_NOTHING_LIKE = -0.3
"""A box this much less like its label than is usual shows no such object."""
_OFF_ANY_DETECTION = _LEAST_DETECTION = 0.2
_MOST_DOUBT = 0.5
"""Of a fixed box: well below a flag's, so that a fix does not raise another."""
_SURE = 0.9
_SHIFTS = 2
_NEAREST = 16
"""Examples kept for each label, since some will have been flagged or changed."""


@dataclass(frozen=True, eq=False)
class Diagnosis:
    kind: FlagKind
    fix: Act | None
    nearest: dict[int, Ints]
    """The jury's examples that are most like the box, by label id: a rival's, then its own."""
    captioned: list[int] | None
    detected: float
    """The confidence of the detection that speaks against the person, or 0."""


def diagnose(court: Court, viewpoint: Viewpoint, case: Case, claim: Claim) -> Diagnosis | None:
    """None if the image's features have been deleted."""
    if (scene := viewpoint.scene(case, claim.subject)) is None:
        return None
    asked = viewpoint.asked(case.image, [claim])
    testimony, relative = _examine(court, scene, asked)
    before = LabelledBox(claim.label_id, claim.box)
    own, rival = int(asked.labels[0]), int(testimony.rivals[0])
    fix: Act | None
    if claim.subject is not Subject.BOX:
        kind = FlagKind.REJECTION if claim.subject is Subject.REJECTION else FlagKind.ABSENCE
        fix, detected = Act(DecisionKind.ADD, after=before), float(relative["detected"][0])
    else:
        for_label, for_place = (
            doubt.odds(relative, w)[0] for w in (doubt.WRONG_LABEL, doubt.WRONG_PLACE)
        )
        misnamed = for_label > for_place and rival != own and relative["chance"][0] < 0.5
        kind = FlagKind.LABEL if misnamed else FlagKind.PLACE
        better = _better(court, scene, asked, testimony, kind)
        fix, detected = None, 0.0
        if better is not None:
            [(x0, y0, x1, y1)] = _pixels(better.boxes, case)
            label_id = int(viewpoint.label_ids[better.labels[0]])
            kind = FlagKind.PLACE if label_id == claim.label_id else FlagKind.LABEL
            if kind is FlagKind.LABEL:
                fix = Act(DecisionKind.RELABEL, before, LabelledBox(label_id, claim.box))
            else:
                fix = Act(DecisionKind.ADJUST, before, LabelledBox(label_id, (x0, y0, x1, y1)))
            detected = float(better.scores[0])
        elif _is_empty(scene, asked, relative):
            fix = Act(DecisionKind.REJECT, before)
    nearest = {
        int(viewpoint.label_ids[label]): court.jury.nearest(
            testimony.seen[0], label, claim.image_id
        )[:_NEAREST]
        for label in ([rival, own] if kind is FlagKind.LABEL else [own])
    }
    return Diagnosis(kind, fix, nearest, case.captioned, detected)


def _examine(court: Court, scene: Scene, asked: Detections) -> tuple[Testimony, Evidence]:
    testimony = testify(court.jury, scene, asked, describe_boxes(scene.tokens, asked.boxes))
    return testimony, doubt.compared(testimony.evidence, court.usual[asked.labels])


def _is_empty(scene: Scene, asked: Detections, relative: Evidence) -> bool:
    """Rejecting a box that holds some object would teach that object as background."""
    near = iou(asked.boxes, scene.found.boxes).max(initial=0)
    return bool(relative["likeness"][0] < _NOTHING_LIKE and near < _OFF_ANY_DETECTION)


def _better(
    court: Court, scene: Scene, asked: Detections, testimony: Testimony, kind: FlagKind
) -> Detections | None:
    """A box that doubles no other and would raise no flag, scored by the detection behind it."""
    itself = (scene.drawn.labels == asked.labels) & (scene.drawn.boxes == asked.boxes).all(axis=1)
    others = scene.drawn[~itself]
    for option in _options(court, scene, asked, testimony, kind):
        doubled = iou(option.boxes, others.boxes[others.labels == option.labels]) >= SAME_OBJECT
        if not doubled.any():
            fixed = replace(scene, drawn=Detections.join([others, option]))
            checked, relative = _examine(court, fixed, option)
            if doubt.box_doubt(relative)[0] < _MOST_DOUBT:
                return option.rescored(checked.evidence["detected"])
    return None


def _options(
    court: Court, scene: Scene, asked: Detections, testimony: Testimony, kind: FlagKind
) -> Iterator[Detections]:
    """Likeliest first: another label, an unboxed detection nearby, and the box shifted."""
    if kind is FlagKind.LABEL:
        yield replace(asked, labels=testimony.rivals)
    unboxed = testimony.unboxed
    kin = unboxed[(unboxed.labels == asked.labels) & (unboxed.scores >= _LEAST_DETECTION)]
    appeal = kin.scores * iou(asked.boxes, kin.boxes)[0] ** 0.5
    if appeal.any():
        yield kin[appeal.argmax(keepdims=True)]
    if kind is FlagKind.PLACE:
        shifted = replace(asked, boxes=testimony.shifted)
        for _ in range(_SHIFTS - 1):
            shifted = replace(asked, boxes=_examine(court, scene, shifted)[0].shifted)
        _, there = _examine(court, scene, shifted)
        if there["chance"][0] >= _SURE and there["likeness"][0] >= _NOTHING_LIKE / 3:
            yield shifted  # No detection backs it, so its looks must.


def _pixels(boxes: Floats, case: Case) -> list[list[float]]:
    sides = np.array([case.image.width, case.image.height] * 2, dtype=float)
    pixels: list[list[float]] = (boxes.clip(0, 1) * sides).round(1).tolist()
    return pixels
