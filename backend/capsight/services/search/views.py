"""What a search asks, and what it finds."""

from enum import StrEnum

from capsight.core.boxes import Box
from capsight.services.views import Discreet, ImageCard, View


class SearchBy(StrEnum):
    CAPTIONS = "captions"
    DESCRIPTION = "description"
    BOX = "box"


class SearchState(StrEnum):
    UNREVIEWED = "unreviewed"
    """Neither decided nor gold."""
    DECIDED = "decided"
    GOLD = "gold"
    MISMATCHED = "mismatched"


class CropState(StrEnum):
    OPEN = "open"
    """A detection that waits for a decision."""
    BOXED = "boxed"
    """A person's box."""
    DISMISSED = "dismissed"
    """A detection that people have ruled out."""


class SearchText(View):
    """A stretch of a caption."""

    text: str
    marked: bool


class SearchPicture(View):
    """The part of an image around a box."""

    box: Box
    window: list[int]
    """What `url` shows: x0, y0, x1, y1 in the image's pixels."""
    url: str


class SearchCrop(SearchPicture):
    label_id: int
    state: CropState
    confidence: float
    """That of the detection by which the object was found."""


class SearchHit(View):
    image: ImageCard
    caption: list[SearchText] | None = None
    """For a search of captions: the first one that matches."""
    similarity: float | None = None
    """For a description or a box: the cosine, which only compares within one search."""
    crop: SearchCrop | None = None


class SearchCoverage(View):
    indexed: int
    images: int
    problem: Discreet | None
    """Why the rest cannot be indexed just now."""


class SearchPage(View):
    total: int
    offset: int
    items: list[SearchHit]
    coverage: SearchCoverage | None = None
    """For a description: how many images it was compared with."""
    example: SearchPicture | None = None
    """For a box: that box."""
