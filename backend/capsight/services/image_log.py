"""One image with everything that people have said about it, in four queries.

Every save comes this way while it holds the write lock, so the statements are built only once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from capsight.core.annotations import Act, Annotation, DecisionKind, LabelledBox
from capsight.core.errors import NotFoundError
from capsight.core.merging import resolve_across
from capsight.core.succession import Succession
from capsight.core.words import Share, Split
from capsight.db.tables import (
    AnnotationFile,
    CheckedImage,
    Decision,
    GoldBox,
    Image,
    Label,
    Project,
    RetiredLabel,
    Round,
    RoundImage,
    User,
)
from capsight.services.annotations import act_of
from capsight.services.projects import find_project, succession_of

_CURRENT = (Round.project_id == Project.id) & (Round.number == Project.current_round)
_PLACE = (
    select(Project, Image, Round.id, RoundImage.share)
    .join_from(Image, Project)
    .outerjoin(Round, _CURRENT)
    .outerjoin(RoundImage, (RoundImage.round_id == Round.id) & (RoundImage.image_id == Image.id))
    .where(Image.id == bindparam("image"), Project.name == bindparam("project"))
)
_LABELS = (
    select(Label.id, RetiredLabel.id)
    .outerjoin(RetiredLabel, RetiredLabel.label_id == Label.id)
    .where(Label.project_id == bindparam("project"))
)
_OF_FILE = (GoldBox.image_id == CheckedImage.image_id) & (GoldBox.file_id == CheckedImage.file_id)
_IMPORTED = (
    select(AnnotationFile, CheckedImage.unfinished_label_ids, GoldBox)
    .join_from(CheckedImage, AnnotationFile)
    .outerjoin(GoldBox, _OF_FILE)
    .where(CheckedImage.image_id == bindparam("image"))
    .order_by(CheckedImage.file_id, GoldBox.id)
)
_ENTRIES = (
    select(Decision, User.name)
    .join(User)
    .where(Decision.image_id == bindparam("image"))
    .order_by(Decision.id)
)

Entry = tuple[Decision, str]
"""A decision and its author's name."""


@dataclass(frozen=True)
class Listing:
    """What one box file says of the image."""

    file: AnnotationFile
    unfinished: Sequence[int]
    boxes: list[LabelledBox]


@dataclass(frozen=True)
class ImageLog:
    project: Project
    image: Image
    round_id: int | None
    labels: frozenset[int]
    """Today's."""
    succession: Succession
    listings: Sequence[Listing]
    entries: Sequence[Entry]
    """Oldest first, with undos and what they undid."""

    @cached_property
    def standing(self) -> list[Entry]:
        """The entries in force."""
        undone = {one.undoes_id for one, _ in self.entries}
        return [
            (one, author)
            for one, author in self.entries
            if one.kind is not DecisionKind.UNDO and one.id not in undone
        ]

    @cached_property
    def annotation(self) -> Annotation:
        """As `load_annotations` gives it: of a label, the box file imported last counts."""
        boxes: list[LabelledBox] = []
        complete: set[int] = set()
        for listing in self.listings:
            looked_for = set(listing.file.label_ids)
            boxes = [box for box in boxes if box.label not in looked_for] + listing.boxes
            complete = (complete | looked_for).difference(listing.unfinished)
        acts = {one.id: act_of(one) for one, _ in self.standing}
        return resolve_across(boxes, complete, acts, self.succession)

    @property
    def acts(self) -> dict[int, Act]:
        """Those in force, by id and in today's labels."""
        return {one.id: self.succession.act(act_of(one)) for one, _ in self.standing}

    @property
    def revision(self) -> int:
        return self.entries[-1][0].id if self.entries else 0

    def followed_by(self, decision: Decision, author: str) -> "ImageLog":
        return replace(self, entries=[*self.entries, (decision, author)])


def find_place(
    session: Session, project_name: str, image_id: int
) -> tuple[Project, Image, int | None]:
    """An image that people may see and decide on, with its project and the current round's id."""
    row = session.execute(_PLACE, {"project": project_name, "image": image_id}).first()
    if row is not None:
        project, image, round_id, share = row
        if image.split is not Split.TEST and share not in (Share.TEST, Share.EXCLUDED):
            return project, image, round_id
    raise NotFoundError(
        f'"{find_project(session, project_name).name}" has no image {image_id} to review. '
        "Test images are never shown."
    )


def load_log(session: Session, project_name: str, image_id: int) -> ImageLog:
    project, image, round_id = find_place(session, project_name, image_id)
    labels = session.connection().execute(_LABELS, {"project": project.id}).all()
    living = frozenset(label for label, retired in labels if retired is None)
    succession = succession_of(session, project) if len(living) < len(labels) else Succession()
    listings: dict[int, Listing] = {}
    for file, unfinished, gold in session.execute(_IMPORTED, {"image": image_id}):
        listing = listings.setdefault(file.id, Listing(file, unfinished, []))
        if gold is not None:
            listing.boxes.append(LabelledBox(gold.label_id, gold.box, gold.crowd))
    entries = [(one, author) for one, author in session.execute(_ENTRIES, {"image": image_id})]
    return ImageLog(project, image, round_id, living, succession, [*listings.values()], entries)
