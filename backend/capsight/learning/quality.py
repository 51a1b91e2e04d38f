"""Quality weights α(ō) of silver boxes: the maximum or mean of a group of classifiers' scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from capsight.core.boxes import Flags, Floats, Ints
from capsight.core.detections import Detections
from capsight.core.progress import Progress, silent
from capsight.learning.examples import Example
from capsight.learning.scorers.crops import Crop
from capsight.learning.scorers.imagenet import imagenet_scores
from capsight.learning.scorers.siglip import siglip_scores
from capsight.learning.settings import Settings
from capsight.learning.silver import same_objects

_RANDOM_SHARE = 0.2
"""Of the budget. It shows what scorers say of ordinary boxes, for those that go unscored."""
_LEAST_WEIGHT = 0.01


@dataclass(frozen=True)
class Weighted:
    silver: list[Detections]
    """With weights as their scores."""
    scored_crops: int


def weigh(
    examples: Sequence[Example],
    silver: Sequence[Detections],
    earlier: Sequence[Detections | None],
    names: Sequence[str],
    settings: Settings,
    budget: int | None,
    cache: Path,
    progress: Progress = silent,
) -> Weighted:
    """`silver` has the teacher's confidences. At most `budget` crops go to the costly scorers.

    They see only the images without `earlier` silver boxes. On the others, an object keeps the
    weight that it had.
    """
    if settings.weights == "off":
        return Weighted([boxes.rescored(1.0) for boxes in silver], 0)
    boxes, counts = Detections.join(silver), [len(held) for held in silver]
    owners = [e for e, count in zip(examples, counts, strict=True) for _ in range(count)]
    known = np.concatenate([*map(_kept_weights, silver, earlier), []]).astype(np.float32)
    new = np.flatnonzero(np.repeat([before is None for before in earlier], counts))
    costly = set(settings.scorers) - {"detector"}
    scored = new[most_useful(boxes[new], budget if costly else 0, settings.seed)]
    if len(scored):
        crops = [
            Crop(owners[n].picture, tuple(boxes.boxes[n].tolist()), int(boxes.labels[n]))
            for n in scored
        ]
        votes = [boxes.scores[scored]] if "detector" in settings.scorers else []
        if "siglip" in costly:
            votes.append(siglip_scores(crops, names, settings.siglip_model, cache, progress))
        if "imagenet" in costly:
            votes.append(imagenet_scores(crops, examples, settings.imagenet_model, cache, progress))
        known[scored] = combine(np.stack(votes), settings.weights == "max", boxes.scores[scored])
    weights = boxes.scores
    if len(rows := np.flatnonzero(np.isfinite(known))):
        given = np.array([label in e.given for e, label in zip(owners, boxes.labels, strict=True)])
        weights = extend(boxes, given, rows, known[rows])
    parts = np.split(weights.clip(_LEAST_WEIGHT, 1), np.cumsum(counts))
    return Weighted([held.rescored(p) for held, p in zip(silver, parts, strict=False)], len(scored))


def _kept_weights(silver: Detections, earlier: Detections | None) -> Floats:
    """NaN for an object that had none."""
    earlier = earlier or Detections.of()
    weights = (same_objects(silver, earlier) * earlier.scores).max(axis=1, initial=0)
    return np.where(weights > 0, weights, np.nan)


def most_useful(boxes: Detections, budget: int | None, seed: int) -> Ints:
    """The rows to score: doubtful boxes of rare labels, and a share drawn at random."""
    if budget is None or budget >= len(boxes):
        return np.arange(len(boxes))
    use = (1 - boxes.scores) / np.sqrt(np.bincount(boxes.labels)[boxes.labels])
    ranked = np.argsort(-use, kind="stable")
    drawn = int(_RANDOM_SHARE * budget)
    others = np.random.default_rng(seed).permutation(ranked[budget - drawn :])
    return np.concatenate([ranked[: budget - drawn], others[:drawn]])


def combine(votes: Floats, by_maximum: bool, otherwise: Floats) -> Floats:
    """From (scorers, boxes), where NaN is no vote. A box without any gets `otherwise`."""
    cast = np.ma.masked_invalid(votes)
    combined: Floats = (cast.max(axis=0) if by_maximum else cast.mean(axis=0)).filled(otherwise)
    return combined


def extend(boxes: Detections, given: Flags, scored: Ints, weights: Floats) -> Floats:
    """Weights for all boxes, by regression on confidence, label and whether captions give it."""
    rows = np.arange(len(boxes))
    labels = sparse.csr_array((np.full(len(boxes), 0.3), (rows, boxes.labels)))
    plain = np.stack([boxes.scores, np.sqrt(boxes.scores), given, given * boxes.scores], axis=1)
    clues = sparse.hstack([sparse.csr_array(plain), labels]).tocsr()
    # Fitting the difference makes the confidence the answer wherever little was scored.
    shift = Ridge(alpha=0.5).fit(clues[scored], weights - boxes.scores[scored]).predict(clues)
    extended: Floats = (boxes.scores + shift).astype(np.float32)
    extended[scored] = weights
    return extended
