"""Blind answers: an overlapped image as it was, with one person's acts and nobody else's."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from capsight.core.annotations import Act, Annotation
from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db.tables import BlindAct, Decision, Lease, SessionImage
from capsight.db.tables.sessions import Stage
from capsight.services.image_log import ImageLog
from capsight.services.review import detail_from
from capsight.services.sessions.views import DisputeReason
from capsight.services.views import ImageDetail, MismatchView

BLIND_IDS = 2_000_000_000
"""Added to a blind act's id. It then follows every decision of the log, and is none of them."""

_ACT = TypeAdapter(Act)


@dataclass(frozen=True, eq=False)
class Answer:
    lease: Lease
    log: ImageLog
    """The image's log up to its start, and then this person's blind acts."""
    acts: list[BlindAct]
    """Those in force, oldest first."""

    @property
    def annotation(self) -> Annotation:
        return self.log.annotation


def begin(session: Session, item: SessionImage) -> None:
    """Fix the point from which every answer on an overlapped image starts."""
    if item.start_id is None:
        last = select(func.max(Decision.id)).filter_by(image_id=item.image_id)
        item.start_id = session.scalar(last) or 0


def outdate(session: Session, image_id: int) -> None:
    """The image's pixels have changed, so only a reviewer can let in what was begun on it."""
    begun = update(SessionImage).filter_by(image_id=image_id, stage=Stage.OPEN)
    begun = begun.where(SessionImage.start_id.is_not(None))
    session.execute(begun.values(reason=DisputeReason.CHANGED))


def start_of(item: SessionImage, log: ImageLog) -> ImageLog:
    if item.start_id is None:
        return log
    return replace(log, entries=[entry for entry in log.entries if entry[0].id <= item.start_id])


def answer_of(session: Session, lease: Lease, start: ImageLog) -> Answer:
    own = select(BlindAct).filter_by(lease_id=lease.id).order_by(BlindAct.id)
    rows = session.scalars(own).all()
    undone = {row.undoes_id for row in rows}
    log = replace(start, entries=[*start.entries, *((_as_entry(row, lease), "") for row in rows)])
    return Answer(lease, log, [r for r in rows if r.undoes_id is None and r.id not in undone])


def stored_act(row: BlindAct) -> Act:
    return _ACT.validate_python(row.act)


def as_stored(act: Act) -> dict[str, Any]:
    fields: dict[str, Any] = _ACT.dump_python(act, mode="json")
    return fields


def detail_of_answer(session: Session, start: ImageLog, answer: Answer) -> ImageDetail:
    """Its `decisions` and `revision` are the log's alone, as they were at the start."""
    detail = detail_from(session, answer.log)
    logged = [decision for decision in detail.decisions if decision.id <= start.revision]
    changes: dict[str, object] = {"decisions": logged, "revision": start.revision}
    if start.succession:  # After a merge, what is settled is otherwise read from the whole log.
        changes["mismatches"] = [_judged(one, detail) for one in detail.mismatches]
    return detail.model_copy(update=changes)


def _judged(mismatch: MismatchView, image: ImageDetail) -> MismatchView:
    label = mismatch.label_id
    unanswered = mismatch.kind is MismatchKind.NOT_DETECTED or any(
        one.label_id == label and one.confidence >= CONFIDENT for one in image.detections
    )
    settled = label in image.present or label in image.absent or not unanswered
    return mismatch.model_copy(update={"settled": settled})


def _as_entry(row: BlindAct, lease: Lease) -> Decision:
    """It is never stored."""
    act = stored_act(row)
    entry = Decision(
        id=BLIND_IDS + row.id,
        author_id=lease.user_id,
        kind=act.kind,
        label_ids=sorted(act.labels),
        undoes_id=row.undoes_id and BLIND_IDS + row.undoes_id,
        created_at=row.created_at,
    )
    if act.before:
        entry.before_label_id, entry.before_box = act.before.label, list(act.before.box)
    if act.after:
        entry.after_label_id, entry.after_box = act.after.label, list(act.after.box)
    return entry
