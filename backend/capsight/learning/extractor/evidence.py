"""Image evidence (Chen et al., section 5.3): detections give the labels that captions omit.

Where an image's captions do not give a label, the chance that it is there all the same is

    sigmoid(a · logit(best confidence) + b · (the captions' logit above the floor) + c),

and the image gets the label above one half. The detector learns from these labels, so two limits
keep it from confirming itself: `room` bounds their number by what the gold images show captions to
omit, and a detection that gave a label never counts for more than it did then.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaincinv, expit, log_expit, logit

from capsight.core.boxes import Flags, Floats, Ints
from capsight.learning.extractor.extractor import Extractor
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.table import FLOOR

LOW_RECALL = 80
_PULL = np.array([20.0, 100.0, 10.0])
"""How firmly each usual weight holds against few examples."""


@dataclass(frozen=True, eq=False)
class Sightings:
    """Confidences that images show labels, in parallel arrays."""

    image_ids: Ints
    label_ids: Ints
    confidences: Floats

    @staticmethod
    def join(parts: Sequence["Sightings"]) -> "Sightings":
        return Sightings(
            np.concatenate([np.empty(0, np.int64), *(part.image_ids for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.label_ids for part in parts)]),
            np.concatenate([np.empty(0, np.float32), *(part.confidences for part in parts)]),
        )

    def best(self, label_id: int, image_ids: Ints) -> Floats:
        """For each of the ascending `image_ids`, the label's highest confidence, or 0."""
        own = np.flatnonzero(self.label_ids == label_id)
        own = own[np.isin(self.image_ids[own], image_ids)]
        best = np.zeros(len(image_ids), np.float32)
        np.maximum.at(best, image_ids.searchsorted(self.image_ids[own]), self.confidences[own])
        return best


@dataclass(frozen=True)
class Combination:
    """The defaults take a calibrated confidence nearly at its word."""

    weights: tuple[float, ...] = (1.0, 0.3, 0.25)

    def chances(self, confidences: Floats, logits: Floats) -> Floats:
        chances = expit(_clues(confidences, logits) @ self.weights) * (confidences > 0)
        return np.asarray(chances, np.float32)

    @staticmethod
    def fitted(confidences: Floats, logits: Floats, present: Flags) -> "Combination":
        """From pairs of a label and an image that neither detector nor table was fitted to."""
        used = (confidences > 0) & (logits <= 0)
        clues = _clues(confidences[used], logits[used]) * np.where(present[used], 1, -1)[:, None]
        usual = np.array(Combination.weights)

        def cost(weights: Floats) -> float:
            return float(_PULL @ np.square(weights - usual) / 2 - log_expit(clues @ weights).sum())

        return Combination(
            tuple(minimize(cost, usual, bounds=[(0.3, 3), (0, 1), (-3, 3)]).x.tolist())
        )


def _clues(confidences: Floats, logits: Floats) -> Floats:
    sight, hint = logit(confidences.clip(0.01, 0.99)), (logits - FLOOR).clip(min=0)
    return np.stack([sight, hint, np.ones_like(hint)], axis=-1)


def room(extractor: Extractor, label: int, rules: Sequence[Rule]) -> float:
    """The share of images whose captions omit the label, at most: a 90% bound from gold images."""
    known = extractor.gold.known[:, label]
    missed = extractor.unseen_logits(label, rules) <= 0
    omitted = (extractor.gold.present[:, label] & missed).sum()
    return float(betaincinv(omitted + 1, known.sum() - omitted + 1, 0.9))


def under_ceilings(confidences: Floats, ceilings: Floats) -> Floats:
    """A ceiling is the confidence at which a detection first gave its label, or else 0."""
    return np.where(ceilings > 0, np.minimum(confidences, ceilings), confidences)


def evidenced(chances: Floats, logits: Floats, unanswered: Flags, share: float) -> Ints:
    """The images that get the label, likeliest first: at most a `share` of the `unanswered`."""
    likely = np.flatnonzero((chances > 0.5) & (logits <= 0) & unanswered)
    return likely[np.argsort(-chances[likely], kind="stable")][: round(share * unanswered.sum())]


def often_omitted(recall: float | None) -> bool:
    """Whether to suggest evidence for a label, by its captions' recall in percent."""
    return recall is not None and recall < LOW_RECALL
