"""What readers are shown of labels and their merges."""

from capsight.services.views import LabelView, View


class MergedLabel(LabelView):
    into_id: int
    """The label that it was merged into, which may have been merged in turn."""
    synonyms: bool


class LabelUse(LabelView):
    boxes: int
    """With decisions applied, test images included."""
    images: int
    """Those in which it is boxed or marked present. It can be removed if there is none."""
    complete_images: int
    """Those in which all its objects have a box."""
    merged: list[MergedLabel]
    """The labels that it took in, oldest first."""


class LabelList(View):
    labels: list[LabelUse]
    gold_images: int
    """Complete for some label."""


class MergeOutcome(View):
    boxes: int
    complete_images: int


class MergePreview(View):
    different: MergeOutcome
    """If the labels were different things."""
    synonyms: MergeOutcome
    """If they were two names for one thing."""
