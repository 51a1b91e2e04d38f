"""A round's mismatches and labels as arrays, which a process reads once."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Select, case, select
from sqlalchemy.orm import Session

from capsight.core.boxes import Flags, Ints
from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db.tables import Detection, ExtractedLabel, Mismatch, Round
from capsight.services.shelf import Shelf, owner_of

PAIR_BASE = 2**31
"""An image and a label are one number: the image's id × this + the label's id."""


@dataclass(frozen=True, eq=False)
class Mismatches:
    """By image and then label, under the round's own label ids. Some images may be gone."""

    images: Ints
    labels: Ints
    undetected: Flags
    """Whether it is a label that the captions give and the detections lack."""
    severities: NDArray[np.float64]

    @cached_property
    def numbers(self) -> Ints:
        return self.images * PAIR_BASE + self.labels

    def of_kind(self, kind: MismatchKind) -> Flags:
        return self.undetected if kind is MismatchKind.NOT_DETECTED else ~self.undetected


@dataclass(frozen=True, eq=False)
class Holders:
    """Pairs of an image and a label, with a number for each."""

    images: Ints
    labels: Ints
    values: NDArray[np.float64] = field(repr=False)

    def of(self, labels: Collection[int]) -> Ints:
        return self.images[np.isin(self.labels, [*labels])]


_mismatches: Shelf[Mismatches] = Shelf()
_extracted: Shelf[Holders] = Shelf()
_detected: Shelf[Holders] = Shelf()


def mismatches_of(session: Session, round_: Round) -> Mismatches:
    def read() -> Mismatches:
        undetected = case((Mismatch.kind == MismatchKind.NOT_DETECTED, 1), else_=0)
        listed = select(Mismatch.image_id, Mismatch.label_id, undetected, Mismatch.severity)
        images, labels, kinds, severities = _columns(session, round_, listed)
        return Mismatches(images.astype(np.int64), labels.astype(np.int64), kinds > 0, severities)

    return _mismatches.get(owner_of(session, round_.project_id), round_.identity, read)


def extracted_in(session: Session, round_: Round) -> Holders:
    """With the captions' scores, or 0 for a label that image evidence gave, which has no word."""
    score = case((ExtractedLabel.word != "", ExtractedLabel.score), else_=0.0)
    listed = select(ExtractedLabel.image_id, ExtractedLabel.label_id, score)
    return _holders(_extracted, session, round_, listed)


def detected_in(session: Session, round_: Round) -> Holders:
    """The confident detections, with their confidences."""
    listed = select(Detection.image_id, Detection.label_id, Detection.confidence)
    return _holders(_detected, session, round_, listed.where(Detection.confidence >= CONFIDENT))


def _holders(
    shelf: Shelf[Holders], session: Session, round_: Round, query: Select[*tuple[Any, ...]]
) -> Holders:
    def read() -> Holders:
        images, labels, values = _columns(session, round_, query)
        return Holders(images.astype(np.int64), labels.astype(np.int64), values)

    return shelf.get(owner_of(session, round_.project_id), round_.identity, read)


def _columns(
    session: Session, round_: Round, query: Select[*tuple[Any, ...]]
) -> NDArray[np.float64]:
    """Sorted by the first two."""
    rows = session.connection().execute(query.filter_by(round_id=round_.id))
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(rows.partitions(10_000))), float)
    table = flat.reshape(-1, len(query.selected_columns))
    return table[np.lexsort((table[:, 1], table[:, 0]))].T.copy()
