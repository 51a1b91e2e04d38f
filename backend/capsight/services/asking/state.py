"""The current round's detections beside what people have said, for one request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Select, or_, select, union
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation
from capsight.core.boxes import Box, Floats
from capsight.core.succession import Succession
from capsight.core.words import MismatchKind, Share, Split
from capsight.db.tables import ExtractedLabel, Image, Mismatch, Project, Round, RoundImage
from capsight.services.home import Home
from capsight.services.labels.results import todays, todays_vectors
from capsight.services.labels.tallies import Tally, tally_of
from capsight.services.projects import succession_of
from capsight.services.rounds.vectors import RoundVectors, load_vectors

# The vectors of people's boxes, by image and box. They go when their round's do.
_looks: WeakKeyDictionary[RoundVectors, dict[tuple[int, Box], Floats]] = WeakKeyDictionary()
_readings: WeakKeyDictionary[RoundVectors, tuple[Floats, Floats]] = WeakKeyDictionary()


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
    """The images that do not teach: held out, or changed since they were boxed."""

    @property
    def said(self) -> Mapping[int, Annotation]:
        return self.tally.said

    def unanswered(self, label: int, least: float) -> list[int]:
        """The rows of a label's detections, from the confidence `least`, that nobody answered."""
        found = self.vectors.found
        rows = np.flatnonzero((found.labels == label) & (found.scores >= least))
        images = self.vectors.found_image_ids[rows].tolist()
        return [
            row
            for row, image_id in zip(rows.tolist(), images, strict=True)
            if image_id not in self.unused
            if not (
                (said := self.said.get(image_id)) and said.answers(label, self.vectors.box(row))
            )
        ]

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
    held = select(RoundImage.image_id).filter_by(round_id=round_.id)
    changed = select(Image.id).filter_by(project_id=project.id)
    unused = union(
        held.where(RoundImage.share != Share.TRAIN),
        changed.where(or_(Image.pixels_changed, Image.split == Split.TEST)),
    )
    tally = tally_of(session, project)
    ids = frozenset(session.scalars(unused))
    return Reviewed(home, session, vectors, *_readings[vectors], tally, ids)


def _reading(
    session: Session, round_: Round, vectors: RoundVectors, succession: Succession
) -> tuple[Floats, Floats]:
    pairs = [*zip(vectors.found_image_ids.tolist(), vectors.found.labels.tolist(), strict=True)]

    def by_detection(listed: Select[int, int, float]) -> Floats:
        rows = session.execute(listed.filter_by(round_id=round_.id))
        values = {(image_id, label_id): value for image_id, label_id, value in rows}
        return np.array([values.get(pair, 0) for pair in pairs], dtype=np.float32)

    given, lacking = (todays(table.label_id, succession) for table in (ExtractedLabel, Mismatch))
    # A label that image evidence gave has no word, and is the detector's own opinion again.
    said = select(ExtractedLabel.image_id, given, ExtractedLabel.score)
    unsaid = select(Mismatch.image_id, lacking, Mismatch.severity)
    return (
        by_detection(said.where(ExtractedLabel.word != "")),
        by_detection(unsaid.where(Mismatch.kind == MismatchKind.NOT_CAPTIONED)),
    )
