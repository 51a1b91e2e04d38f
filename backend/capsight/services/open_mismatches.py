"""The mismatches that reviewers still have before them, as arrays."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy.orm import Session

from capsight.core.words import MismatchKind
from capsight.db.tables import Project, Round
from capsight.services.ledger import settled_pairs
from capsight.services.rounds.comparison import Mismatches
from capsight.services.search.catalogue import Catalogue


def open_mismatches(
    session: Session,
    project: Project,
    round_: Round,
    catalogue: Catalogue,
    label: int | None = None,
    kind: MismatchKind | None = None,
) -> Mismatches:
    """Of the catalogue's images, and of one of today's labels and one kind if those are given."""
    settlement = settled_pairs(session, project, round_)
    every, wanted = settlement.mismatches, ~settlement.settled
    if label is not None:
        wanted &= np.isin(every.labels, settlement.succession.members(label))
    if kind is not None:
        wanted &= every.of_kind(kind)
    rows = np.flatnonzero(wanted & np.isin(every.images, catalogue.ids))
    return Mismatches(
        every.images[rows], every.labels[rows], every.undetected[rows], every.severities[rows]
    )


def severities(mismatches: Mismatches, catalogue: Catalogue) -> NDArray[np.float64]:
    """For each of the catalogue's images, the sum over its `mismatches`."""
    places = catalogue.ids.searchsorted(mismatches.images)
    return np.bincount(places, mismatches.severities, len(catalogue.ids)).astype(np.float64)
