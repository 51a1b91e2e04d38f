"""What readers are shown of Second look."""

from datetime import datetime
from enum import StrEnum

from capsight.core.annotations import DecisionKind
from capsight.services.search.views import SearchPicture
from capsight.services.views import BoxView, View


class FlagKind(StrEnum):
    """What seems to be wrong."""

    LABEL = "label"
    PLACE = "place"
    REJECTION = "rejection"
    ABSENCE = "absence"


class FlagCrop(SearchPicture):
    image_id: int
    image_name: str
    label_id: int
    drawn: bool
    """A person's box, and not a detection or a box that somebody ruled out."""


class FlagExamples(View):
    label_id: int
    crops: list[FlagCrop]
    """From other images, most like the flagged box first."""


class FlagFix(View):
    """The fields of the decision that applies it."""

    kind: DecisionKind
    before: BoxView | None
    after: BoxView | None


class FlagDismissal(View):
    author: str
    created_at: datetime


class Flag(View):
    key: str
    """The same in every round."""
    kind: FlagKind
    doubt: float
    """The chance that it is a mistake, in a project where one in ten is."""
    reason: str
    crop: FlagCrop
    """Its window also holds the fix's box."""
    fix: FlagFix | None
    """Null where no fix is safe to suggest."""
    examples: list[FlagExamples]
    """Of the label that it looks like, if that is another, and then of its own."""
    dismissal: FlagDismissal | None


class FlagPage(View):
    open: int
    dismissed: int
    """These two count the flags of the label asked for."""
    checked: int
    """The project's boxes, rejections and absences that were judged."""
    unchecked: int
    """Those that the next round will judge, since this one has not seen their images."""
    items: list[Flag]
