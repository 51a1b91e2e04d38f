"""Precision and recall of image-level labels."""

from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Flags, Ints


@dataclass(frozen=True, eq=False)
class LabelCounts:
    """For each label, the images that it was given for, that show it, and both."""

    given: Ints
    present: Ints
    right: Ints

    @staticmethod
    def of(given: Flags, present: Flags, known: Flags) -> "LabelCounts":
        """From (images, labels) arrays. Only the `known` entries count."""
        given, present = given & known, present & known
        return LabelCounts(given.sum(axis=0), present.sum(axis=0), (given & present).sum(axis=0))

    @property
    def macro_f1(self) -> float:
        """In percent: the F1 of precision and recall, each averaged over the labels that occur.

        A label that is never given has precision 0.
        """
        occurs = self.present > 0
        if not self.right.any():
            return 0.0
        precision = np.mean(self.right[occurs] / np.maximum(self.given[occurs], 1))
        recall = np.mean(self.right[occurs] / self.present[occurs])
        return float(200 * precision * recall / (precision + recall))
