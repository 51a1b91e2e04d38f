"""The current round's detections beside what people have said, for one request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select, union
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation
from capsight.core.boxes import Box, Floats, Ints
from capsight.core.succession import Succession
from capsight.core.words import Share, Split
from capsight.db.tables import Image, Project, Round, RoundImage
from capsight.services.home import Home
from capsight.services.labels.results import todays_vectors
from capsight.services.ledger import Tally, imports_stamp, tally_of
from capsight.services.projects import succession_of
from capsight.services.rounds.comparison import PAIR_BASE, extracted_in, mismatches_of
from capsight.services.rounds.vectors import RoundVectors, load_vectors
from capsight.services.shelf import Shelf, owner_of

# The vectors of people's boxes, by image and box. They go when their round's do.
_looks: WeakKeyDictionary[RoundVectors, dict[tuple[int, Box], Floats]] = WeakKeyDictionary()
_answers: WeakKeyDictionary[RoundVectors, dict[int, tuple[Annotation, bool]]] = WeakKeyDictionary()
_readings: WeakKeyDictionary[RoundVectors, tuple[Floats, Floats]] = WeakKeyDictionary()
_unusable: Shelf[tuple[frozenset[int], frozenset[int]]] = Shelf()


@dataclass(frozen=True)
class Reviewed:
    home: Home
    session: Session
    vectors: RoundVectors
    """With today's labels."""
    captioned: Floats
    """For each detection, the captions' score for its label in its image, or 0."""
    uncaptioned: Floats
    """For each, the severity of the mismatch if the captions lack its label, or 0."""
    tally: Tally
    unused: frozenset[int]
    """The images that do not teach: held out, removed, or changed since they were boxed."""

    @property
    def said(self) -> Mapping[int, Annotation]:
        return self.tally.said

    def unanswered(self, rows: Ints) -> list[int]:
        """Those of these detections that nobody answered."""
        images = self.vectors.found_image_ids[rows]
        kept = ~np.isin(images, [*self.unused])
        spoken = np.flatnonzero(kept & np.isin(images, self.tally.images))
        pairs = zip(rows[spoken].tolist(), images[spoken].tolist(), strict=True)
        kept[spoken] = [not self.is_answered(row, image_id) for row, image_id in pairs]
        listed: list[int] = rows[kept].tolist()
        return listed

    def is_answered(self, row: int, image_id: int) -> bool:
        """Of a detection in an image that is in `said`. Worked out once for each change to it."""
        said, known = self.said[image_id], self._answers.get(row)
        if known is None or known[0] is not said:
            label = int(self.vectors.found.labels[row])
            answered = label in said.complete or said.answers(label, self.vectors.box(row))
            known = self._answers[row] = (said, answered)
        return known[1]

    @cached_property
    def _answers(self) -> dict[int, tuple[Annotation, bool]]:
        return _answers.setdefault(self.vectors, {})

    def looks(self, image_id: int, boxes: Sequence[Box]) -> list[Floats]:
        """A vector for each box, or none while the image's features are not cached."""
        known = _looks.setdefault(self.vectors, {})
        if new := [box for box in boxes if (image_id, box) not in known]:
            described = self.vectors.describe(self.home, self.session.get_one(Image, image_id), new)
            if described is None:
                return []
            known.update(zip([(image_id, box) for box in new], described, strict=True))
        return [known[image_id, box] for box in boxes]


def reviewed(home: Home, session: Session, project: Project, round_: Round) -> Reviewed:
    succession = succession_of(session, project)
    vectors = todays_vectors(load_vectors(home, round_), succession)
    if vectors not in _readings:
        _readings[vectors] = _reading(session, round_, vectors, succession)
    unused = _unused(session, project, round_, vectors)
    return Reviewed(home, session, vectors, *_readings[vectors], tally_of(session, project), unused)


def _unused(
    session: Session, project: Project, round_: Round, vectors: RoundVectors
) -> frozenset[int]:
    def read() -> tuple[frozenset[int], frozenset[int]]:
        held = select(RoundImage.image_id).filter_by(round_id=round_.id)
        own = select(Image.id).filter_by(project_id=project.id)
        removed = np.setdiff1d(vectors.image_ids, session.scalars(own).all()).tolist()
        hidden = union(held.where(RoundImage.share != Share.TRAIN), own.filter_by(split=Split.TEST))
        changed = frozenset(session.scalars(own.where(Image.pixels_changed)))
        return frozenset([*removed, *session.scalars(hidden)]), changed

    stamp = (round_.identity, imports_stamp(session, project))
    hidden, changed = _unusable.get(owner_of(session, project.id), stamp, read)
    if not changed:
        return hidden
    # Only an import sets this flag, but a decision clears it.
    still = select(Image.id).filter_by(project_id=project.id).where(Image.pixels_changed)
    return hidden.union(session.scalars(still))


def _reading(
    session: Session, round_: Round, vectors: RoundVectors, succession: Succession
) -> tuple[Floats, Floats]:
    pairs = vectors.found_image_ids * PAIR_BASE + vectors.found.labels

    def by_detection(images: Ints, labels: Ints, values: NDArray[np.float64]) -> Floats:
        """Of two labels that have become one, the higher value counts."""
        numbers, places = np.unique(
            images * PAIR_BASE + succession.ids(labels), return_inverse=True
        )
        best = np.zeros(len(numbers) + 1, np.float32)
        np.maximum.at(best, places, values.astype(np.float32))
        at = numbers.searchsorted(pairs)
        return np.where(np.append(numbers, -1)[at] == pairs, best[at], np.float32(0))

    # A label that image evidence gave scores 0, since it is the detector's own opinion again.
    given, every = extracted_in(session, round_), mismatches_of(session, round_)
    return (
        by_detection(given.images, given.labels, given.values),
        by_detection(every.images, every.labels, every.severities * ~every.undetected),
    )
