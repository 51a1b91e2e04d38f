"""What readers are shown of a project's start."""

from enum import StrEnum

from capsight.services.views import LabelView, View


class SuggestedLabel(View):
    name: str
    images: int
    """Those whose captions name it."""
    words: list[str]
    """Some other words that were counted for it."""


class StartStage(StrEnum):
    NAMING = "naming"
    """There is no label."""
    BOXING = "boxing"
    """There is nothing to train on."""
    FEW = "few"
    """An update would work, and learn little."""
    ENOUGH = "enough"


class LabelProgress(LabelView):
    boxes: int


class StartProgress(View):
    """Test images do not count."""

    stage: StartStage
    advice: str
    """Where the work stands and what to do next, worded for the user."""
    complete_images: int
    wanted_images: int
    wanted_boxes: int
    """For each label."""
    labels: list[LabelProgress]
    """Fewest boxes first."""
