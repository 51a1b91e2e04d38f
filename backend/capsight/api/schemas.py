"""Request bodies, and the answers that only HTTP has. The rest are in `capsight.services.views`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from capsight.core.annotations import Act, DecisionKind, LabelledBox
from capsight.services.decision_checks import Submission
from capsight.services.views import ImageDetail, View

LARGEST_ID = 2**31 - 1
LARGEST_BATCH = 200
Id = Annotated[int, Field(ge=0, le=LARGEST_ID)]
RequestKey = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.:-]{1,100}$")]
Pixel = Annotated[float, Field(ge=-1e6, le=1e6, allow_inf_nan=False)]


class Health(View):
    status: Literal["ok"]


class Problem(View):
    detail: str
    """The cause and the remedy, worded for the user."""


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class BoxIn(Body):
    label_id: Id
    box: tuple[Pixel, Pixel, Pixel, Pixel]
    """x0, y0, x1, y1 in pixels, inside the upright image."""

    def labelled(self) -> LabelledBox:
        return LabelledBox(self.label_id, self.box)


class DecisionIn(Body):
    """One decision. Its kind says which other fields it has.

    - confirm, add: `after`
    - relabel, adjust: `before` and `after`, of a person's box or a detection
    - reject: `before`
    - present, absent: one of `label_ids`
    - complete: `label_ids` as the person saw them, or none for all of the project's
    - undo: `undoes`
    """

    key: RequestKey
    """Chosen by the client, such as a UUID. A request that is sent again counts once."""
    image_id: Id
    kind: DecisionKind
    before: BoxIn | None = None
    after: BoxIn | None = None
    label_ids: list[Id] | None = None
    undoes: Id | None = None
    """The id of the decision to take back. To redo one, send it again under a new key."""
    revision: Id | None = None
    """The image's `revision` as last received. With it, a clash with unseen work is refused."""
    seen: Annotated[list[Id], Field(max_length=1000)] | None = None
    """Decisions after `revision` that the sender knew of, such as its own."""

    def submission(self) -> Submission:
        seen = frozenset(self.seen or ())
        return Submission(self.key, self.image_id, self.act(), self.undoes, self.revision, seen)

    def act(self) -> Act:
        return Act(
            self.kind,
            self.before.labelled() if self.before else None,
            self.after.labelled() if self.after else None,
            frozenset(self.label_ids or ()),
        )


class DecisionSaved(View):
    id: int
    image: ImageDetail
    """The image as it is now."""


class DecisionBatchIn(Body):
    decisions: Annotated[list[DecisionIn], Field(min_length=1, max_length=LARGEST_BATCH)]
    """In the order in which they were made."""


class DecisionOutcome(View):
    """What the decision would have been answered on its own."""

    status: int
    id: int | None = None
    detail: str | None = None
    """Why it was refused."""


class DecisionBatchSaved(View):
    outcomes: list[DecisionOutcome]
    """One for each decision."""
    images: list[ImageDetail]
    """Their images as they are now."""
