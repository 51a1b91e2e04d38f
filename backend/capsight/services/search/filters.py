"""Narrowing a search by label, confidence, kind of mismatch and state."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.boxes import Flags, Floats, Ints
from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db.tables import Decision, GoldBox, Project, Round
from capsight.services.annotations import in_force
from capsight.services.home import Home
from capsight.services.labels.results import todays_vectors
from capsight.services.ledger import tally_of
from capsight.services.open_mismatches import open_mismatches, severities
from capsight.services.projects import succession_of
from capsight.services.queue import gold_image_ids
from capsight.services.rounds.comparison import PAIR_BASE, extracted_in
from capsight.services.rounds.vectors import RoundVectors, load_vectors
from capsight.services.search.catalogue import Catalogue
from capsight.services.search.views import SearchState


@dataclass(frozen=True)
class Filters:
    """With a label, `least`, `kind` and the state "mismatched" speak of that label."""

    label: int | None = None
    least: float | None = None
    kind: MismatchKind | None = None
    state: SearchState | None = None

    @property
    def need_a_mismatch(self) -> bool:
        return self.kind is not None or self.state is SearchState.MISMATCHED

    def detections(self, vectors: RoundVectors, otherwise: float = 0) -> Flags:
        """Those with the label and the confidence, which is `otherwise` if none is set."""
        passing = vectors.found.scores >= np.float32(self.least or otherwise)
        return passing if self.label is None else passing & (vectors.found.labels == self.label)


@dataclass(frozen=True, eq=False)
class Sifted:
    passing: Flags
    """For each image of the catalogue."""
    severity: Floats
    """For each, the sum over its open mismatches that pass."""
    pairs: Ints
    """Those mismatches, each as image × `PAIR_BASE` + label."""

    def mismatched(self, vectors: RoundVectors) -> Flags:
        """The detections whose own label has one of these mismatches."""
        return np.isin(vectors.found_image_ids * PAIR_BASE + vectors.found.labels, self.pairs)


def sift(
    home: Home,
    session: Session,
    project: Project,
    round_: Round | None,
    catalogue: Catalogue,
    filters: Filters,
) -> Sifted:
    passing = np.ones(len(catalogue.ids), dtype=bool)
    severity = np.zeros(len(passing), dtype=np.float32)
    pairs = detected = captioned = np.zeros(0, dtype=np.int64)
    if round_ is not None:
        wanted = open_mismatches(session, project, round_, catalogue, filters.label, filters.kind)
        succession = succession_of(session, project)
        if filters.label is not None:
            captioned = extracted_in(session, round_).of(succession.members(filters.label))
        pairs = wanted.images * PAIR_BASE + succession.ids(wanted.labels)
        severity = severities(wanted, catalogue).astype(np.float32)
        if filters.label is not None or filters.least is not None:
            vectors = todays_vectors(load_vectors(home, round_), succession)
            detected = vectors.found_image_ids[filters.detections(vectors, CONFIDENT)]

    if filters.least is not None:
        passing &= catalogue.among(detected)
    elif filters.label is not None:
        boxed = _boxed(session, project, filters.label)
        passing &= catalogue.among(np.concatenate([detected, captioned, boxed]))
    if filters.need_a_mismatch:
        passing &= catalogue.among(pairs // PAIR_BASE)

    decided = select(Decision.image_id).where(Decision.project_id == project.id, in_force())
    if filters.state is SearchState.GOLD:
        passing &= catalogue.among(session.scalars(gold_image_ids()).all())
    elif filters.state is SearchState.DECIDED:
        passing &= catalogue.among(session.scalars(decided).all())
    elif filters.state is SearchState.UNREVIEWED:
        passing &= ~catalogue.among([*session.scalars(decided), *session.scalars(gold_image_ids())])
    return Sifted(passing, severity, pairs)


def _boxed(session: Session, project: Project, label: int) -> Ints:
    """The images in which a person's box has this label now."""
    members = succession_of(session, project).members(label)
    imported = set(session.scalars(select(GoldBox.image_id).where(GoldBox.label_id.in_(members))))
    deciding = select(Decision.image_id).filter_by(project_id=project.id).where(in_force())
    drawn = set(session.scalars(deciding.where(Decision.after_label_id.in_(members))))
    doubtful = set(session.scalars(deciding.where(Decision.before_label_id.in_(members))))
    said = tally_of(session, project).said
    emptied = {one for one in doubtful if all(box.label != label for box in said[one].boxes)}
    return np.fromiter((imported | drawn) - emptied, dtype=np.int64)
