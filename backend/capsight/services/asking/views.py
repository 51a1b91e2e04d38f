"""Questions to reviewers, and what their answers reached."""

from enum import StrEnum

from capsight.services.search.views import SearchPicture
from capsight.services.views import DetectionView, ImageCard, View


class Motive(StrEnum):
    """Why a question is worth answering."""

    NOT_DETECTED = "not_detected"
    NOT_CAPTIONED = "not_captioned"
    DOUBT = "doubt"
    RARE_LABEL = "rare_label"
    REACH = "reach"


class Question(View):
    """Is this detection right? If not, where is the label's object?"""

    image: ImageCard
    detection: DetectionView
    crop: SearchPicture
    motives: list[Motive]


class LabelQuestions(View):
    label_id: int
    questions: int
    boxes: int
    """How many people have given it."""


class QuestionPage(View):
    total: int
    items: list[Question]
    labels: list[LabelQuestions]
    """Those with open questions, whichever was asked for. The one that gains most is first."""


class ReachedBox(View):
    decision_id: int
    image: ImageCard
    crop: SearchPicture
    label_id: int
    """What the detector took it for."""
    verdict: int | None
    """The label that the next update teaches it as. Null: it is taught as wrong."""
    hop: int
    weight: float
    vetoed: bool


class Reach(View):
    total: int
    vetoed: int
    """How many of `total` are."""
    items: list[ReachedBox]
    """The latest decision's first, and the closest of those."""
    stopped: list[int]
    """The decisions among them that somebody has vetoed whole."""
