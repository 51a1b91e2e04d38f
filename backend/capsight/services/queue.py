"""The review queue: images with the worst open mismatches first, then the others."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import CompoundSelect, select, union_all
from sqlalchemy.orm import Session

from capsight.core.annotations import DecisionKind
from capsight.core.boxes import Ints
from capsight.core.words import MismatchKind
from capsight.db.tables import (
    CheckedImage,
    Decision,
    GoldBox,
    Project,
    Round,
)
from capsight.services.annotations import in_force
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.open_mismatches import open_mismatches, severities
from capsight.services.projects import current_round, find_project, succession_of
from capsight.services.rounds.comparison import detected_in, extracted_in, mismatches_of
from capsight.services.search.catalogue import load_catalogue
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
    catalogue = load_catalogue(session, project)
    passing = np.ones(len(catalogue.ids), dtype=bool)
    if filters.show is Show.GOLD:
        passing = catalogue.among(session.scalars(gold_image_ids()).all())
    elif filters.show is Show.DECIDED:
        decided = select(Decision.image_id).filter_by(project_id=project.id).where(in_force())
        passing = catalogue.among(session.scalars(decided).all())

    leading, severity = np.zeros_like(passing), np.zeros(len(passing))
    if round_ is not None:
        wanted = open_mismatches(session, project, round_, catalogue, filters.label, filters.kind)
        leading, severity = catalogue.among(wanted.images), severities(wanted, catalogue)
    if filters.kind is not None or filters.show is Show.MISMATCHED:
        passing &= leading
    elif filters.label is not None:
        passing &= catalogue.among(_having(session, project, round_, filters.label))
    elif round_ is None and filters.show is Show.ALL:
        first = catalogue.ids.searchsorted(first_to_box(session, project, MOST_CHOSEN))
        leading[first], severity[first] = True, -np.arange(len(first))

    worst = np.flatnonzero(passing & leading)
    worst = worst[np.argsort(-severity[worst], kind="stable")]
    order = np.concatenate([worst, np.flatnonzero(passing & ~leading)])
    return len(order), catalogue.ids[order[offset : offset + limit]].tolist()


def _having(session: Session, project: Project, round_: Round | None, label: int) -> Ints:
    """The images in which a person, the captions or the detector has the label."""
    labels = succession_of(session, project).members(label)
    boxed = union_all(
        select(GoldBox.image_id).where(GoldBox.label_id.in_(labels)),
        select(Decision.image_id).where(Decision.after_label_id.in_(labels), in_force()),
    )
    parts = [np.array(session.scalars(boxed).all(), dtype=np.int64)]
    if round_ is not None:
        mismatches = mismatches_of(session, round_)
        parts += [source(session, round_).of(labels) for source in (extracted_in, detected_in)]
        parts.append(mismatches.images[np.isin(mismatches.labels, labels)])
    return np.concatenate(parts)
