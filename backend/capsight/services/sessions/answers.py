"""Blind answers: an overlapped image as it was, with one person's acts and nobody else's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.core.annotations import Act, Annotation
from capsight.core.merging import _continued, _without, joined
from capsight.core.settling import is_settled
from capsight.core.succession import Succession
from capsight.core.words import CONFIDENT
from capsight.db.tables import BlindAct, Decision, Image, Lease, Project, SessionImage
from capsight.services.annotations import load_annotations
from capsight.services.projects import current_round, succession_of
from capsight.services.review import detail_of, load_findings
from capsight.services.views import BoxSource, BoxView, ImageDetail, PersonBox

_ACT = TypeAdapter(Act)


@dataclass(frozen=True)
class Start:
    """What the log said of an image when the first of its blind answers began."""

    annotation: Annotation
    revision: int
    retired: frozenset[int]
    """The labels that had been merged or removed by then."""


_START = TypeAdapter(Start)


@dataclass(frozen=True, eq=False)
class Answer:
    lease: Lease
    acts: dict[int, Act]
    """Those in force, oldest first and in today's labels, by the ids of their rows."""
    annotation: Annotation


def begin(session: Session, project: Project, item: SessionImage) -> None:
    """Fix the point from which every answer on an overlapped image starts."""
    if not item.begun:
        start = as_it_is(session, project, item.image_id)
        item.begun, item.start = True, _START.dump_python(start, mode="json")


def as_it_is(session: Session, project: Project, image_id: int) -> Start:
    return Start(
        load_annotations(session, project, [image_id]).get(image_id, Annotation()),
        session.scalar(select(func.max(Decision.id)).filter_by(image_id=image_id)) or 0,
        frozenset(succession_of(session, project).heirs),
    )


def start_of(item: SessionImage, succession: Succession) -> Start:
    """In today's labels."""
    start = _START.validate_python(item.start)
    said = start.annotation
    for merge in succession.merges:
        if merge.label not in start.retired:
            said = _without(said, {merge.label}) if merge.into is None else joined(said, merge)
    return replace(start, annotation=said)


def answer_of(session: Session, lease: Lease, start: Start, succession: Succession) -> Answer:
    acts: dict[int, Act] = {}
    for row in session.scalars(select(BlindAct).filter_by(lease_id=lease.id).order_by(BlindAct.id)):
        if row.undoes_id is None:
            acts[row.id] = succession.act(stored_act(row))
        else:
            del acts[row.undoes_id]
    removed = {label for label, heir in succession.heirs.items() if heir is None}
    return Answer(lease, acts, _without(_continued(start.annotation, [*acts.values()]), removed))


def stored_act(row: BlindAct) -> Act:
    return _ACT.validate_python(row.act)


def as_stored(act: Act) -> dict[str, Any]:
    fields: dict[str, Any] = _ACT.dump_python(act, mode="json")
    return fields


def details_of(
    session: Session, project: Project, image: Image, start: Start, answers: Sequence[Answer]
) -> list[ImageDetail]:
    """The image as each answer has it. `decisions` lists the log's alone, up to the start."""
    logged = detail_of(session, project, image)
    [findings] = load_findings(session, project, current_round(session, project), [image])
    earlier = [decision for decision in logged.decisions if decision.id <= start.revision]
    confident = [found for found in findings.detections if found.confidence >= CONFIDENT]

    def seen_by(answer: Answer) -> ImageDetail:
        said = answer.annotation
        own = replace(findings, annotation=said, decisions=earlier)
        drawn = [act.after for act in answer.acts.values()]
        boxes: list[PersonBox] = [
            view.model_copy(update={"source": BoxSource.DECIDED}) if box in drawn else view
            for box, view in zip(said.boxes, own.boxes(), strict=True)
        ]
        mismatches = [
            one.model_copy(update={"settled": is_settled(said, one.label_id, detected)})
            for one in logged.mismatches
            for detected in [[found.box for found in confident if found.label_id == one.label_id]]
        ]
        changes = {
            "gold": bool(said.complete),
            "decided": bool(earlier or answer.acts),
            "mismatches": mismatches,
            "boxes": boxes,
            "detections": own.unanswered(own.detections),
            "rejected": [BoxView(label_id=box.label, box=box.box) for box in said.rejected],
            "complete": sorted(said.complete),
            "present": sorted(said.present),
            "absent": sorted(said.absent),
            "decisions": earlier,
            "revision": start.revision,
        }
        return logged.model_copy(update=changes)

    return [seen_by(answer) for answer in answers]
