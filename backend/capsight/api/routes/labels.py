"""A project's labels, and its start from no boxes."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from capsight.api.dependencies import OpenHome, PathId, needs
from capsight.api.schemas import LARGEST_ID, Body, Id
from capsight.core.words import Role
from capsight.services.labels import editing, tallies
from capsight.services.labels.views import LabelList, MergePreview
from capsight.services.starting import choosing, progress
from capsight.services.starting.views import StartProgress, SuggestedLabel
from capsight.services.views import ImageCard, LabelView

Limit = Annotated[int, Query(ge=1, le=200)]

router = APIRouter(prefix="/projects/{project}")


class NewLabelsIn(Body):
    names: Annotated[list[str], Field(min_length=1)]


class LabelNameIn(Body):
    name: str


class LabelMergeIn(Body):
    into_id: Id
    synonyms: bool = False
    """They were two names for one thing, so an image that is complete for either is for both."""


@router.get("/labels")
def list_labels(home: OpenHome, project: str) -> LabelList:
    return tallies.list_labels(home, project)


@router.post("/labels", dependencies=[needs(Role.OWNER)])
def add_labels(home: OpenHome, project: str, new: NewLabelsIn) -> list[LabelView]:
    """All of them, or none. 409 if a name is taken."""
    return editing.add_labels(home, project, new.names)


@router.patch("/labels/{label_id}", dependencies=[needs(Role.OWNER)])
def rename_label(home: OpenHome, project: str, label_id: PathId, new: LabelNameIn) -> LabelView:
    return editing.rename_label(home, project, label_id, new.name)


@router.delete("/labels/{label_id}", dependencies=[needs(Role.OWNER)])
def remove_label(home: OpenHome, project: str, label_id: PathId) -> LabelView:
    """409 if an image has it. Adding its name brings it back."""
    return editing.remove_label(home, project, label_id)


@router.get("/labels/{label_id}/merge")
def preview_merge(
    home: OpenHome,
    project: str,
    label_id: PathId,
    into_id: Annotated[int, Query(ge=0, le=LARGEST_ID)],
) -> MergePreview:
    return editing.preview_merge(home, project, label_id, into_id)


@router.post("/labels/{label_id}/merge", dependencies=[needs(Role.OWNER)])
def merge_labels(home: OpenHome, project: str, label_id: PathId, merge: LabelMergeIn) -> LabelView:
    """Answers with the label that stays."""
    return editing.merge_labels(home, project, label_id, merge.into_id, synonyms=merge.synonyms)


@router.delete("/labels/{label_id}/merge", dependencies=[needs(Role.OWNER)])
def unmerge_label(home: OpenHome, project: str, label_id: PathId) -> LabelView:
    return editing.unmerge_label(home, project, label_id)


@router.get("/start")
def start_progress(home: OpenHome, project: str) -> StartProgress:
    return progress.start_progress(home, project)


@router.get("/start/labels")
def suggest_labels(home: OpenHome, project: str, limit: Limit = 60) -> list[SuggestedLabel]:
    """The captions' frequent nouns for physical things that are no label yet, best first."""
    return choosing.suggest_labels(home, project, limit)


@router.get("/start/images")
def list_first_to_box(home: OpenHome, project: str, limit: Limit = 60) -> list[ImageCard]:
    """The images to box first, chosen to cover the labels and the scenes."""
    return choosing.cards_to_box(home, project, limit)
