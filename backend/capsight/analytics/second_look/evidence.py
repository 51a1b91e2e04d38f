"""What the jury, the captions and the detections each say of some boxes in one image."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from capsight.analytics.second_look.jury import Jury
from capsight.analytics.second_look.placement import masks, place
from capsight.core.annotations import SAME_OBJECT
from capsight.core.boxes import Floats, Ints, iou
from capsight.core.detections import Detections

LOOKS = ("surprise", "likeness", "kinship", "fit", "gain", "drift")
"""The measures that are read against what is usual for the label."""
_OTHERS = ("chance", "witnesses", "captioned", "omitted", "detected", "renamed", "beside")
EVIDENCE = np.dtype([(name, np.float32) for name in (*LOOKS, *_OTHERS)])
"""One box's measures.

| measure | is |
|---|---|
| chance, surprise | the chance that the jury gives its label, and minus its log |
| likeness, kinship | its cosine with the label's mean, and with the nearest person's box of it |
| fit, gain, drift | how well it sits; how much better a nearby box does; 1 − their IoU |
| witnesses | the label's examples in other images |
| captioned, omitted | 1 if the image has captions that give its label, or that do not |
| detected | the confidence of a detection that agrees with it |
| renamed | that of a detection here with another label, which nobody has boxed |
| beside | that of an unboxed detection of its label, which overlaps it a little |
"""

Evidence = np.ndarray[tuple[int], np.dtype[np.void]]

_MOST_SURPRISE = 12.0
_TOUCHING = 0.05
_CAPTION_VOTE, _DETECTION_VOTE = 1.5, 3.0


@dataclass(frozen=True, eq=False)
class Scene:
    """One image. Boxes are in fractions, and labels are positions."""

    image_id: int
    tokens: Floats  # (grid, grid, channels)
    drawn: Detections
    found: Detections
    captioned: Collection[int] | None
    """The labels that the captions give; None without captions."""


@dataclass(frozen=True, eq=False)
class Testimony:
    evidence: Evidence  # (K,)
    seen: Floats  # (K, channels), as the jury compares them
    rivals: Ints  # (K,): the likeliest other label, or the box's own if there is none
    shifted: Floats  # (K, 4): the nearby box that sits best
    unboxed: Detections
    """The detections that no person's box matches."""


def testify(jury: Jury, scene: Scene, asked: Detections, looks: Floats) -> Testimony:
    """`looks` describes the boxes `asked` about, which need not be among the scene's."""
    rows, grid = np.arange(len(asked)), len(scene.tokens)
    hearing = jury.hear(jury.whitened(looks), scene.image_id)
    logits = hearing.terms @ jury.mix
    maps = hearing.means[asked.labels] @ jury.whitened(scene.tokens.reshape(grid * grid, -1)).T
    kin = asked.labels[:, None] == scene.drawn.labels
    taken = np.tensordot(kin, masks(scene.drawn.boxes, grid), axes=1).clip(max=1)
    placed = place(maps.clip(min=0).reshape(-1, grid, grid), asked.boxes, taken)

    found, given = scene.found, list(scene.captioned or ())
    matches = iou(scene.drawn.boxes, found.boxes) >= SAME_OBJECT
    unboxed = ~(matches & (scene.drawn.labels[:, None] == found.labels)).any(axis=0)
    overlaps, same = iou(asked.boxes, found.boxes), asked.labels[:, None] == found.labels
    here = overlaps >= SAME_OBJECT
    detections = {
        "detected": here & same,
        "renamed": here & ~same & unboxed,
        "beside": ~here & (overlaps > _TOUCHING) & same & unboxed,
    }
    surprise = -log_softmax(logits, axis=1)[rows, asked.labels]
    measures = {
        "chance": np.exp(-surprise),
        "surprise": surprise.clip(max=_MOST_SURPRISE),
        "likeness": hearing.terms[rows, asked.labels, 0],
        "kinship": hearing.kinship.max(1, initial=0, where=asked.labels[:, None] == jury.labels),
        "fit": placed.fit,
        "gain": placed.best_fit - placed.fit,
        "drift": 1 - iou(asked.boxes, placed.best).diagonal(),
        "witnesses": hearing.witnesses[asked.labels],
        "captioned": np.isin(asked.labels, given),
        "omitted": ~np.isin(asked.labels, given) & (scene.captioned is not None),
        **{name: (ok * found.scores).max(axis=1, initial=0) for name, ok in detections.items()},
    }
    evidence = np.empty(len(asked), EVIDENCE)
    for name, values in measures.items():
        evidence[name] = values

    votes = np.zeros_like(logits)
    np.maximum.at(votes, (rows[:, None], found.labels), _DETECTION_VOTE * here * found.scores)
    votes[:, given] += _CAPTION_VOTE
    votes[:, hearing.witnesses == 0] = -np.inf
    votes[rows, asked.labels] = -1e9
    rivals = (logits + votes).argmax(axis=1)
    return Testimony(evidence, hearing.seen, rivals, placed.best, found[unboxed])
