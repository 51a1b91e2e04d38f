"""Gathering, image by image, what people claim and what a round knows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.analytics.second_look.evidence import Scene
from capsight.core.annotations import Annotation, DecisionKind
from capsight.core.boxes import Ints
from capsight.core.detections import Detections
from capsight.core.words import CONFIDENT
from capsight.db.tables import Decision, Detection, ExtractedLabel, Image, Project, Round
from capsight.learning.descriptors import feature_file, read_features
from capsight.services.annotations import IMAGES_A_QUERY, in_force, load_annotations, load_captions
from capsight.services.home import Home
from capsight.services.mismatches import is_shown
from capsight.services.projects import succession_of
from capsight.services.rounds.vectors import RoundVectors
from capsight.services.second_look.claims import Claim, Subject, claims_of


@dataclass(frozen=True, eq=False)
class Case:
    """An image that people have said something about. Boxes are in pixels, with label ids."""

    image: Image
    said: Annotation
    claims: list[Claim]
    captioned: list[int] | None
    """The labels that its captions give; None without captions."""
    ever_found: Detections
    """Where something was refused: the confident detections of every round.

    An update learns a rejection, right or wrong, and then no longer detects the object.
    """


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A round's view of the images. The methods take fractions, and positions in `label_ids`."""

    cache: Path
    vectors: RoundVectors
    label_ids: Ints  # ascending

    def features(self, image: Image) -> Path:
        return feature_file(self.cache, self.vectors.features_key, image.digest, 0)

    def knows(self, image: Image) -> bool:
        """A later image has no detections, and may yet turn out to be a test image's copy."""
        ids = self.vectors.image_ids
        return image.id in ids[ids.searchsorted(image.id) :][:1]

    def scene(self, case: Case, subject: Subject = Subject.BOX) -> Scene | None:
        """None if the round does not know the image, or the cache has lost its features."""
        image, boxes = case.image, case.said.boxes
        if not self.knows(image):
            return None
        try:
            tokens = read_features(self.features(image), self.vectors.scale)
        except (OSError, ValueError, EOFError):
            return None
        drawn = Detections.of([one.box for one in boxes], [one.label for one in boxes])
        found = self.vectors.found[self.vectors.found_in(image.id)]
        if subject is not Subject.BOX:
            found = Detections.join([found, case.ever_found])
        given = case.captioned and self.label_ids.searchsorted(case.captioned).tolist()
        return Scene(image.id, tokens, self.placed(image, drawn), self.placed(image, found), given)

    def asked(self, image: Image, claims: Sequence[Claim]) -> Detections:
        boxes = Detections.of([one.box for one in claims], [one.label_id for one in claims])
        return self.placed(image, boxes)

    def placed(self, image: Image, boxes: Detections) -> Detections:
        boxes = boxes[np.isin(boxes.labels, self.label_ids)]
        positioned = replace(boxes, labels=self.label_ids.searchsorted(boxes.labels))
        return positioned.scaled(1 / image.width, 1 / image.height)


def load_cases(
    home: Home, project: Project, round_: Round, image_ids: Collection[int]
) -> list[Case]:
    """Less held-out images, and those whose pixels changed. Reads are short, to let writers in."""
    ids, cases = sorted(image_ids), []
    for start in range(0, len(ids), IMAGES_A_QUERY):
        with home.db.read() as session:
            images = shown_images(session, project, round_, ids[start : start + IMAGES_A_QUERY])
            cases += _cases(session, project, round_, images)
    return cases


def shown_images(
    session: Session, project: Project, round_: Round, image_ids: Collection[int]
) -> dict[int, Image]:
    listed = select(Image).filter_by(project_id=project.id, pixels_changed=False)
    listed = listed.where(Image.id.in_(image_ids))
    images = session.scalars(listed.where(is_shown(round_)))
    return {image.id: image for image in images}


def _cases(
    session: Session, project: Project, round_: Round, images: dict[int, Image]
) -> list[Case]:
    annotations = load_annotations(session, project, images)
    captioned: dict[int, list[int]] = {i: [] for i in load_captions(session, project, images)}
    extracted = select(ExtractedLabel.image_id, ExtractedLabel.label_id).filter_by(
        round_id=round_.id
    )
    if session.scalar(extracted.limit(1)) is None:  # The round did not read them.
        captioned = {}
    succession = succession_of(session, project)
    for image_id, label_id in session.execute(extracted.where(ExtractedLabel.image_id.in_(images))):
        captioned.setdefault(image_id, []).extend(succession.todays([label_id]))

    absent: dict[int, list[int]] = defaultdict(list)
    absences = select(Decision).filter_by(kind=DecisionKind.ABSENT).where(in_force())
    for decision in session.scalars(absences.where(Decision.image_id.in_(images))):
        absent[decision.image_id] += succession.todays(decision.label_ids)
    refusing = [i for i, said in annotations.items() if said.rejected or i in absent]
    confident = select(Detection).where(
        Detection.image_id.in_(refusing),
        Detection.confidence >= CONFIDENT,
        Detection.round_id.not_in(select(Round.id).where(~Round.finished())),
    )
    found = defaultdict(list)
    for row in session.scalars(confident.order_by(Detection.confidence.desc(), Detection.id)):
        if (heir := succession.today(row.label_id)) is not None:
            found[row.image_id].append((row.box, heir, row.confidence))

    cases = []
    for image_id, said in annotations.items():
        ever = Detections.of(*zip(*found[image_id], strict=True))
        claims = claims_of(image_id, said, absent[image_id], ever)
        cases.append(Case(images[image_id], said, claims, captioned.get(image_id), ever))
    return cases
