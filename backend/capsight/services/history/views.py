"""What readers are shown of rounds. Scores are in percent, and null means too few test boxes."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import JsonValue, PlainSerializer

from capsight.core.annotations import DecisionKind
from capsight.core.boxes import Box
from capsight.core.discretion import without_folders
from capsight.db.tables.words import WordDecisionKind
from capsight.evaluation.error_kinds import ErrorKind
from capsight.services.views import Discreet, View

Interval = tuple[float, float]
"""The middle 95% of a bootstrap over the test images."""

Setting = Annotated[
    JsonValue,
    # A model may be a folder on the server.
    PlainSerializer(lambda v: without_folders(v) if isinstance(v, str) else v, when_used="json"),
]

Axis = int | Literal["none", "other"]
"""A row or column of a confusion matrix: a label's id, no box at all, or any label not listed."""


class RoundEntry(View):
    number: int
    current: bool
    parent: int | None
    """The round that it continued from; null if it was trained from scratch."""
    base: int | None
    """What changes are measured against: its parent or, from scratch, the round before."""
    test_set: int
    """Rounds with the same number here were scored on the same boxes, and can be compared."""
    map50: float | None
    interval: Interval | None
    change: float | None
    """Null unless it and its base were scored on the same boxes."""
    change_interval: Interval | None
    decisions: int
    """Those in force when it began, on images and on words."""
    held_back: str | None
    """Why it was not made current when it finished."""
    pruned: bool
    """Its models and results were deleted, so it can no longer be made current."""
    created_at: datetime


class LabelResult(View):
    id: int
    name: str
    boxes: int
    ap50: float | None
    ap: float | None
    interval: Interval | None
    change: float | None
    change_interval: Interval | None


class LossCurve(View):
    phase: str
    steps: list[int]
    """Empty for a round that kept only its final losses."""
    terms: dict[str, list[float | None]]
    final: dict[str, float | None]


class RoundSetting(View):
    name: str
    value: Setting
    before: Setting
    """The base round's value, if it was another."""


class RoundRun(View):
    """What the training run counted. What it did not record is null."""

    seconds: float | None = None
    device: str | None = None
    images: dict[str, int] = {}  # noqa: RUF012
    """By share."""
    silver_boxes: int | None = None
    mean_weight: float | None = None
    propagated_boxes: int | None = None
    validation: dict[str, float | None] = {}  # noqa: RUF012
    """mAP50 on the validation share, `before` and `after`."""
    notes: list[Discreet] = []  # noqa: RUF012


class RoundExtractor(View):
    f1: float | None
    f1_name_matching: float | None
    f1_before: float | None


class RoundDetail(RoundEntry):
    map: float | None
    map75: float | None
    test_images: int
    test_boxes: int
    labels: list[LabelResult]
    extractor: RoundExtractor | None
    new_decisions: dict[DecisionKind, int]
    """By kind: those that it saw and its base did not."""
    new_word_decisions: dict[WordDecisionKind, int]
    """Likewise, for words and image evidence."""
    settings: list[RoundSetting]
    run: RoundRun
    base_run: RoundRun | None
    losses: list[LossCurve]
    preparing: bool
    """It or its base has yet to be examined, so intervals and curves will still come."""


class ErrorShare(View):
    kind: ErrorKind
    cost: float
    """The points of AP50 that putting only this kind right would gain."""
    cost_before: float | None
    count: int
    """Detections with a confidence of 0.5 or more; for `missed`, true boxes."""


class ConfusionCell(View):
    true: Axis
    found: Axis
    count: int


class RoundDiagnosis(View):
    precision: list[float] | None
    """At the recalls 0, 0.01, …, 1, and IoU 0.5."""
    precision_before: list[float] | None
    errors: list[ErrorShare]
    axis: list[Axis]
    cells: list[ConfusionCell]


class ConfusedPair(View):
    true_label_id: int | None
    true_box: Box | None
    found_label_id: int | None
    found_box: Box | None
    confidence: float | None


class ConfusedImage(View):
    id: int
    name: str
    width: int
    height: int
    picture_url: str
    pairs: list[ConfusedPair]
    nearby: list[ConfusedPair]
    """Other pairs that touch a box without a partner, and so may show why it has none."""


class ConfusedImages(View):
    total: int
    items: list[ConfusedImage]


class NextSetting(View):
    value: float
    default: float


class NextSettings(View):
    """What the next update will use."""

    alpha1: NextSetting
    alpha2: NextSetting
    silver_threshold: NextSetting
    effort: NextSetting
