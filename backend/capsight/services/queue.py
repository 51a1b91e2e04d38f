"""The review queue: images with the worst open mismatches first, then the others."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, CompoundSelect, func, select, union_all
from sqlalchemy.orm import Mapped, Session

from capsight.core.annotations import DecisionKind
from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db.tables import (
    CheckedImage,
    Decision,
    Detection,
    ExtractedLabel,
    GoldBox,
    Image,
    Mismatch,
    Project,
    Round,
)
from capsight.services.annotations import in_force
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.mismatches import held_out, still_open
from capsight.services.projects import current_round, find_project, succession_of
from capsight.services.starting.choosing import MOST_CHOSEN, first_to_box
from capsight.services.views import ImagePage, Show


@dataclass(frozen=True)
class Filters:
    label: int | None = None
    kind: MismatchKind | None = None
    show: Show = Show.ALL


def review_queue(
    home: Home, project_name: str, filters: Filters, offset: int, limit: int
) -> ImagePage:
    """Images rank by the summed severity of their open mismatches that pass the filters."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_ = current_round(session, project)
        total, ids = _rank(session, project, round_, filters, offset, limit)
        labels = None if filters.label is None else [filters.label]
        return ImagePage(total=total, items=cards(session, project, round_, ids, labels))


def gold_image_ids() -> CompoundSelect[int]:
    """The images that a box file lists, or that a person marked complete."""
    marked = select(Decision.image_id).where(Decision.kind == DecisionKind.COMPLETE, in_force())
    return union_all(select(CheckedImage.image_id), marked)


def _rank(
    session: Session,
    project: Project,
    round_: Round | None,
    filters: Filters,
    offset: int,
    limit: int,
) -> tuple[int, list[int]]:
    """How many images pass, and the ids on the page."""

    def shown(image_id: Mapped[int]) -> ColumnElement[bool]:
        allowed = image_id.not_in(held_out(project, round_))
        if filters.show is Show.GOLD:
            return allowed & image_id.in_(gold_image_ids())
        if filters.show is Show.DECIDED:
            return allowed & image_id.in_(select(Decision.image_id).where(in_force()))
        return allowed

    mismatched = select(Mismatch.image_id).where(still_open(session, project, round_))
    labels = [] if filters.label is None else succession_of(session, project).members(filters.label)
    if labels:
        mismatched = mismatched.where(Mismatch.label_id.in_(labels))
    if filters.kind is not None:
        mismatched = mismatched.where(Mismatch.kind == filters.kind)

    worst = mismatched.where(shown(Mismatch.image_id)).group_by(Mismatch.image_id)
    by_severity = worst.order_by(func.sum(Mismatch.severity).desc(), Mismatch.image_id)
    ids = list(session.scalars(by_severity.offset(offset).limit(limit)))
    count_worst = select(func.count()).select_from(worst.subquery())
    if filters.kind is not None or filters.show is Show.MISMATCHED:
        return session.execute(count_worst).scalar_one(), ids

    listed = (Image.project_id == project.id) & shown(Image.id)
    if labels:
        listed &= _has_label(round_, labels)
    elif round_ is None and filters.show is Show.ALL:
        first = first_to_box(session, project, MOST_CHOSEN)
        ids = first[offset : offset + limit]
        rest = select(Image.id).where(listed, Image.id.not_in(first)).order_by(Image.id)
        ids += session.scalars(rest.offset(max(offset - len(first), 0)).limit(limit - len(ids)))
        return session.execute(select(func.count(Image.id)).where(listed)).scalar_one(), ids
    if len(ids) < limit:
        passed = 0 if ids else offset - session.execute(count_worst).scalar_one()
        others = select(Image.id).where(listed, Image.id.not_in(mismatched)).order_by(Image.id)
        ids += session.scalars(others.offset(passed).limit(limit - len(ids)))
    return session.execute(select(func.count(Image.id)).where(listed)).scalar_one(), ids


def _has_label(round_: Round | None, labels: list[int]) -> ColumnElement[bool]:
    sources = [
        select(GoldBox.image_id).where(GoldBox.label_id.in_(labels)),
        select(Decision.image_id).where(Decision.after_label_id.in_(labels), in_force()),
    ]
    if round_ is not None:
        extracted, mismatched, found = (
            select(table.image_id).where(table.round_id == round_.id, table.label_id.in_(labels))
            for table in (ExtractedLabel, Mismatch, Detection)
        )
        sources += [extracted, mismatched, found.where(Detection.confidence >= CONFIDENT)]
    return Image.id.in_(union_all(*sources))
