"""Giving every claim its doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from capsight.analytics.second_look import doubt
from capsight.analytics.second_look.evidence import EVIDENCE, Evidence, testify
from capsight.analytics.second_look.jury import Jury, empanel, shortlist
from capsight.core.boxes import Flags, Floats
from capsight.core.progress import Progress, silent, tracked
from capsight.core.words import CONFIDENT
from capsight.learning.descriptors import describe_boxes
from capsight.services.second_look.cases import Case, Viewpoint
from capsight.services.second_look.claims import Claim, Subject

VERDICT = np.dtype(
    [("image_id", "i8"), ("subject", "i1"), ("label_id", "i8"), ("box", "f8", 4), ("doubt", "f4")]
)
Verdicts = np.ndarray[tuple[int], np.dtype[np.void]]
"""Claims with their doubts, which are NaN where the round cannot judge them."""


@dataclass(frozen=True, eq=False)
class Court:
    """What claims are judged against. It is fixed until the next round or import."""

    jury: Jury
    boxes: np.ndarray[tuple[int, int], np.dtype[np.float64]]  # (R, 4): the examples', in pixels
    usual: Floats  # (labels, LOOKS)

    def judge(self, viewpoint: Viewpoint, cases: Sequence[Case]) -> Verdicts:
        return _weighed(self.usual, viewpoint, *_heard(self.jury, viewpoint, cases, silent))


def convene(
    viewpoint: Viewpoint, cases: Sequence[Case], progress: Progress
) -> tuple[Court, Verdicts]:
    """The examples are people's boxes, and confident detections on the images without a case."""
    vectors, label_ids = viewpoint.vectors, viewpoint.label_ids
    seen = [c for c in cases if viewpoint.knows(c.image) and viewpoint.features(c.image).exists()]
    boxed = [(case, one) for case in seen for one in case.claims if one.subject is Subject.BOX]
    [found] = np.nonzero(
        (vectors.found.scores >= CONFIDENT)
        & np.isin(vectors.found.labels, label_ids)
        & ~np.isin(vectors.found_image_ids, [case.image.id for case in cases])
    )
    people = _as_verdicts([claim for _, claim in boxed])
    labels = label_ids.searchsorted(np.hstack([people["label_id"], vectors.found.labels[found]]))
    image_ids = np.r_[people["image_id"], vectors.found_image_ids[found]]
    boxes = np.r_[people["box"], vectors.found.boxes[found]]
    drawn = np.arange(len(labels)) < len(boxed)
    chosen = shortlist(labels, drawn, len(label_ids))

    looks = np.zeros((len(chosen), len(vectors.scale)), dtype=np.float32)
    looks[~drawn[chosen]] = vectors.looks[found[chosen[~drawn[chosen]] - len(boxed)]]
    by_case: dict[Case, list[int]] = {}
    for row, number in enumerate(chosen[drawn[chosen]]):
        by_case.setdefault(boxed[number][0], []).append(row)
    for case in tracked(list(by_case), "Choosing examples", progress):
        if scene := viewpoint.scene(case):
            asked = viewpoint.asked(case.image, [boxed[n][1] for n in chosen[by_case[case]]])
            looks[by_case[case]] = describe_boxes(scene.tokens, asked.boxes)
    counts = np.bincount(labels, minlength=len(label_ids))
    jury = empanel(looks, labels[chosen], image_ids[chosen], drawn[chosen], counts)

    verdicts, evidence = _heard(jury, viewpoint, cases, progress)
    own = verdicts["subject"] == Subject.BOX
    positions = label_ids.searchsorted(verdicts["label_id"][own])
    usual = doubt.usual_looks(evidence[own], positions, len(label_ids))
    court = Court(jury, boxes[chosen], usual)
    return court, _weighed(usual, viewpoint, verdicts, evidence)


def are_flagged(verdicts: Verdicts) -> Flags:
    least = np.where(verdicts["subject"] == Subject.BOX, doubt.FLAGGED_BOX, doubt.FLAGGED_REFUSAL)
    flagged: Flags = verdicts["doubt"] >= least
    return flagged


def doubts_of(verdicts: Verdicts) -> dict[Claim, float]:
    columns = (verdicts[name].tolist() for name in VERDICT.names or ())
    return {
        Claim(image_id, Subject(subject), label_id, tuple(box)): value
        for image_id, subject, label_id, box, value in zip(*columns, strict=True)
    }


def _heard(
    jury: Jury, viewpoint: Viewpoint, cases: Sequence[Case], progress: Progress
) -> tuple[Verdicts, Evidence]:
    claims, parts = [], [np.empty(0, EVIDENCE)]
    for case in tracked(cases, "Taking a second look", progress):
        for subject in sorted({claim.subject for claim in case.claims}):
            own = [claim for claim in case.claims if claim.subject is subject]
            claims += own
            if scene := viewpoint.scene(case, subject):
                asked = viewpoint.asked(case.image, own)
                looks = describe_boxes(scene.tokens, asked.boxes)
                parts.append(testify(jury, scene, asked, looks).evidence)
            else:
                parts.append(np.full(len(own), np.nan, EVIDENCE))
    return _as_verdicts(claims), np.concatenate(parts)


def _weighed(
    usual: Floats, viewpoint: Viewpoint, verdicts: Verdicts, evidence: Evidence
) -> Verdicts:
    judged = ~np.isnan(evidence["witnesses"])
    positions = viewpoint.label_ids.searchsorted(verdicts["label_id"][judged])
    relative = doubt.compared(evidence[judged], usual[positions])
    boxes = verdicts["subject"][judged] == Subject.BOX
    weighed = verdicts.copy()
    weighed["doubt"][judged] = np.where(
        boxes, doubt.box_doubt(relative), doubt.refusal_doubt(relative)
    )
    return weighed


def _as_verdicts(claims: Sequence[Claim]) -> Verdicts:
    rows = [(one.image_id, one.subject, one.label_id, one.box, np.nan) for one in claims]
    return np.array(rows, dtype=VERDICT).reshape(len(rows))
