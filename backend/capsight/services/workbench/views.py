"""What readers are shown of the Overview, and the edits that they can make to it."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from capsight.services.views import ImageCard, View

SLOTS = 10
"""The representatives in a row."""

LONGEST_GROUP_NAME = 200

Key = Annotated[str, Field(pattern=r"^[a-z0-9-]{1,40}$")]
"""Of a tree line or a row. It outlasts a round if the group does."""


class Importance(StrEnum):
    """What the tree opens up first."""

    CORRECTNESS = "correctness"
    """Labels that are extracted badly: 1 − F1."""
    MISMATCH = "mismatch"


class TreeLineKind(StrEnum):
    LABEL = "label"
    EXPANDED = "expanded"
    """A group whose children follow it. It has no links of its own."""
    COLLAPSED = "collapsed"
    STACK = "stack"
    """Siblings that did not fit. Its key in `expanded` shows them all."""


class TreeLine(View):
    key: str
    """`l` and the id for a label."""
    kind: TreeLineKind
    parent: str
    """The key of the group that holds it. The top level's is `root`, which has no line."""
    depth: int
    """0 at the top level."""
    name: str
    """A stack's is like "3 more"."""
    renamed: bool
    """A person gave the name."""
    label_id: int | None
    """For a label."""
    label_ids: list[int]
    """Every label at or under it."""
    nodes: list[str]
    """What to ask `/workbench/images` for: its own key, or the keys in a stack."""
    stacked: list[str]
    """The names of a stack's `nodes`."""
    precision: float | None
    """The extractor's, in percent, averaged over the labels that have one; null means too few."""
    recall: float | None
    ap50: float | None
    """The detector's, likewise."""
    mismatches: int
    """Open ones: an image counts once for each label."""
    untrained: bool
    """None of its labels was there when the round was trained."""


class Representative(View):
    slot: int
    pinned: bool
    image: ImageCard


class ImageRow(View):
    key: str
    name: str
    renamed: bool
    size: int
    mismatched: int
    """Its images with an open mismatch."""
    mismatch_rate: float
    """`mismatched` over `size`."""
    representatives: list[Representative]
    """By slot: ten, or every image of a smaller row. Their boxes are those of the selected label,
    else of the focus's labels, else of their mismatches."""


class LinkCounts(View):
    """Counts of a row's images. With several labels, one image can count in several."""

    images: int
    """Those that match or mismatch."""
    matches: int
    """In the captions and detected; without captions, detected."""
    not_detected: int
    not_captioned: int
    mismatched: int
    """With an open mismatch of either kind."""


class ClusterLink(LinkCounts):
    line: str
    row: str
    rate: float
    """`mismatched` over `images`. Draw the link red from the threshold on."""


class Workbench(View):
    round: int | None
    """Null before the first round, when every list is empty."""
    captioned: bool
    """Without captions there are no mismatches, and no precision or recall."""
    focus: str | None
    """The focus that was asked for, or null if the tree has no such node."""
    lines: list[TreeLine]
    """From top to bottom. More than were asked for only if the selection, the expanded groups
    or the top level need them."""
    rows: list[ImageRow]
    """From top to bottom. The order does not depend on the focus or on decisions."""
    links: list[ClusterLink]
    threshold: float
    """A mismatch rate, from 0 to 1, from which only the worst links are red: the default."""


class LinkSide(StrEnum):
    NOT_DETECTED = "not_detected"
    NOT_CAPTIONED = "not_captioned"
    MATCHED = "matched"


class LinkImages(View):
    counts: LinkCounts
    not_detected: list[ImageCard]
    """A page of each side that was asked for, the worst or the surest first."""
    not_captioned: list[ImageCard]
    matched: list[ImageCard]


class _Edit(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class RenameGroup(_Edit):
    kind: Literal["rename_node", "rename_row"]
    key: Key
    """Of a group of labels, or of a row."""
    name: Annotated[str, Field(max_length=LONGEST_GROUP_NAME)] | None
    """Null or blank brings the automatic name back."""


class MoveNode(_Edit):
    kind: Literal["move"]
    key: Key
    """Of a label or a group."""
    parent: Key
    """Of a group, or `root`."""


class PinImage(_Edit):
    kind: Literal["pin"]
    key: Key
    """Of a row."""
    slot: Annotated[int, Field(ge=0, lt=SLOTS)]
    image_id: Annotated[int, Field(ge=0, lt=2**31)] | None
    """An image of that row, or null to unpin."""


Rearrangement = Annotated[RenameGroup | MoveNode | PinImage, Field(discriminator="kind")]


class Rearranged(View):
    undo: Rearrangement
    """Send this to take the edit back. The answer to that redoes it."""
