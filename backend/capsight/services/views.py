"""What readers are shown of projects, jobs and images. The API sends these as they are."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, ConfigDict, PlainSerializer

from capsight.core.annotations import DecisionKind
from capsight.core.boxes import Box
from capsight.core.discretion import without_folders
from capsight.core.words import JobKind, JobState, MismatchKind

Discreet = Annotated[str, PlainSerializer(without_folders, when_used="json")]
"""Text that may name the server's files. Every member reads it, so its paths are cut short."""


class View(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, use_attribute_docstrings=True)


class JobView(View):
    id: int
    kind: JobKind
    state: JobState
    stage: str
    """What it is doing now; empty until it first reports."""
    done: int
    total: int
    waiting: str | None = None
    """What it is waiting for, while nobody is doing it."""
    cancel_requested: bool
    error: Discreet | None
    """Why it failed, worded for the user."""
    created_at: datetime
    finished_at: datetime | None


class LabelView(View):
    id: int
    name: str


class RoundView(View):
    number: int
    map50: float | None
    """In percent; null means too few test boxes."""
    change: float | None
    """Against its parent, or else the round before; null unless both had the same test boxes."""
    created_at: datetime


class ProjectListing(View):
    name: str
    images: int
    round: RoundView | None


class ProjectSummary(ProjectListing):
    labels: list[LabelView]
    test_images: int
    """Those of `images` that are held out, and so are never shown."""
    captions: int
    gold_images: int
    """Complete for some label, test images included."""
    mismatched_images: int
    """Images with a mismatch that no decision has settled."""
    unlearned_decisions: int
    """Decisions made or undone since the current round began."""
    job: JobView | None
    """The queued or running job, or else the latest one."""


class BoxSource(StrEnum):
    IMPORTED = "imported"
    DECIDED = "decided"


class BoxView(View):
    label_id: int
    box: Box
    """x0, y0, x1, y1 in pixels of the upright image."""


class PersonBox(BoxView):
    source: BoxSource
    crowd: bool


class DetectionView(BoxView):
    id: int
    confidence: float
    """Calibrated. From 0.5 on, the detection counts against the captions."""
    weight: float | None
    """The quality weight, if it was a silver box."""


class ExtractedView(View):
    label_id: int
    score: float
    word: str
    """The word or words of the captions that gave it, in lower case."""


class MismatchView(View):
    label_id: int
    kind: MismatchKind
    severity: float
    settled: bool


class DecisionView(View):
    id: int
    kind: DecisionKind
    before: BoxView | None
    after: BoxView | None
    label_ids: list[int]
    author: str
    author_id: int
    created_at: datetime


class ImageView(View):
    id: int
    name: str
    """The file's path inside its folder."""
    width: int
    height: int
    picture_url: str
    thumbnail_url: str
    gold: bool
    """Complete for some label."""
    decided: bool
    """It has a decision that was not undone."""


class ImageCard(ImageView):
    caption: str | None
    """The first one."""
    mismatches: list[MismatchView]
    """The open ones, worst first."""
    boxes: list[PersonBox]
    """Of the label asked for, else of the open mismatches' labels, else of every label."""
    detections: list[DetectionView]
    """Of the same labels: the confident ones, and the best guess for a label not detected."""


class ImagePage(View):
    total: int
    """How many images pass the filters."""
    items: list[ImageCard]


class ImageDetail(ImageView):
    captions: list[str]
    extracted: list[ExtractedView]
    mismatches: list[MismatchView]
    """Open and settled ones, worst first."""
    boxes: list[PersonBox]
    detections: list[DetectionView]
    """Those that nobody has answered, most confident first."""
    rejected: list[BoxView]
    complete: list[int]
    present: list[int]
    absent: list[int]
    pixels_changed: bool
    """The file changed after its boxes were drawn."""
    decisions: list[DecisionView]
    """Those in force, oldest first."""
    revision: int
    """The id of the image's last decision or undo, or 0."""


class Show(StrEnum):
    """Which images of the review queue to list."""

    ALL = "all"
    MISMATCHED = "mismatched"
    GOLD = "gold"
    DECIDED = "decided"
