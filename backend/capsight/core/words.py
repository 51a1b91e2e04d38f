"""Closed sets of words that the store, the methods and the API share."""

from enum import StrEnum

CONFIDENT = 0.5
"""The calibrated confidence from which a detection counts when it is compared with captions."""


class Split(StrEnum):
    """What an image was imported as."""

    TRAIN = "train"
    TEST = "test"


class Share(StrEnum):
    """What one round used an image for."""

    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"
    EXCLUDED = "excluded"
    """A copy or near copy of a held-out image."""


class MismatchKind(StrEnum):
    NOT_DETECTED = "not_detected"
    """In the captions, not detected."""
    NOT_CAPTIONED = "not_captioned"
    """Detected, not in the captions."""


class Role(StrEnum):
    """What a member may do in a project. Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        ranks = list(Role)
        return ranks.index(self) >= ranks.index(other)


class JobKind(StrEnum):
    TRAIN = "train"
    TUNE = "tune"
    IMPORT = "import"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
