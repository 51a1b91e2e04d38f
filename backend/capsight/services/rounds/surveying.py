"""Deriving what the views need from a round's results."""

from collections import defaultdict

import numpy as np
from sqlalchemy import select

from capsight.core.boxes import Floats
from capsight.core.detections import Detections
from capsight.core.progress import Progress, tracked
from capsight.core.words import Share
from capsight.db.tables import Detection, ExtractedLabel, Project, Round, RoundImage
from capsight.learning.descriptors import describe_boxes, describe_image, unit
from capsight.learning.detector import Detector
from capsight.learning.extractor.terms import Names
from capsight.learning.extractor.vectors import word_vectors
from capsight.learning.features import FeatureCache
from capsight.learning.views import PLAIN
from capsight.services.home import Home
from capsight.services.projects import current_round
from capsight.services.rounds.lessons import picture_of
from capsight.services.rounds.mapping import is_whole
from capsight.services.rounds.models import load_detector
from capsight.services.rounds.snapshot import Snapshot, checked, take_snapshot
from capsight.services.rounds.stored import Rows, stored_rows
from capsight.services.rounds.vectors import VECTORS, RoundVectors, as_bytes
from capsight.services.workbench.analysing import analyse
from capsight.services.workbench.analysis import ANALYSIS


def survey(
    home: Home,
    snapshot: Snapshot,
    round_: Round,
    rows: Rows,
    detector: Detector,
    progress: Progress,
) -> None:
    """Write the round's analysis and its vectors."""
    vectors = _vectors(home, snapshot, round_, rows, detector, progress)
    progress("Arranging the views", 0, 1)
    analyse(home, snapshot, round_, rows, vectors)
    vectors.save(home.path / round_.folder)


def survey_unsurveyed(home: Home, progress: Progress) -> bool:
    """A chore: survey a current round whose views are missing or damaged.

    Returns whether there was one.
    """
    with home.db.read() as session:
        projects = session.scalars(select(Project))
        rounds = {project.name: current_round(session, project) for project in projects}
    for name, round_ in rounds.items():
        if round_ and not is_surveyed(home, round_):
            survey_stored(home, checked(take_snapshot(home, name))[0], round_, progress)
            return True
    return False


def is_surveyed(home: Home, round_: Round) -> bool:
    return all(is_whole(home.path / round_.folder / name) for name in (ANALYSIS, VECTORS))


def survey_stored(home: Home, snapshot: Snapshot, round_: Round, progress: Progress) -> None:
    rows = stored_rows(home, round_)
    survey(home, snapshot, round_, rows, load_detector(home, round_, round_.label_ids), progress)


def _vectors(
    home: Home,
    snapshot: Snapshot,
    round_: Round,
    rows: Rows,
    detector: Detector,
    progress: Progress,
) -> RoundVectors:
    shown = {
        r["image_id"] for r in rows[RoundImage] if r["share"] in (Share.TRAIN, Share.VALIDATION)
    }
    items = [item for item in snapshot.items if item.image.id in shown]
    listed = defaultdict(list)
    for row in sorted(rows[Detection], key=lambda row: -row["confidence"]):
        listed[row["image_id"]].append(row)

    features = FeatureCache(home.cache, detector.projection, detector.device)
    features.fill([(picture_of(item), PLAIN) for item in items], progress)
    images, found, looks = [], [], []
    for item in tracked(items, "Describing the images", progress):
        own = listed[item.image.id]
        boxes = Detections.of(
            [[row[corner] for corner in ("x0", "y0", "x1", "y1")] for row in own],
            [row["label_id"] for row in own],
            [row["confidence"] for row in own],
        )
        tokens = features.array((picture_of(item), PLAIN))
        fractions = boxes.scaled(1 / item.image.width, 1 / item.image.height).boxes
        images.append(describe_image(tokens))
        found.append(boxes)
        looks.append(as_bytes(describe_boxes(tokens, fractions)))
    ids = np.array([item.image.id for item in items], dtype=np.int64)
    return RoundVectors(
        image_ids=ids,
        images=np.stack(images),
        label_ids=np.array(round_.label_ids, dtype=np.int64),
        labels=_label_vectors(home, snapshot, round_, detector, bool(rows[ExtractedLabel])),
        found=Detections.join(found),
        found_image_ids=ids.repeat([len(boxes) for boxes in found]),
        found_bytes=np.concatenate(looks),
        scale=detector.projection.scale.numpy(),
        features_key=features.key,
    )


def _label_vectors(
    home: Home, snapshot: Snapshot, round_: Round, detector: Detector, captioned: bool
) -> Floats:
    """The classifier's weights and, where the text model is in use anyway, the names' vectors."""
    parts = [detector.head.classifier.weight.detach().cpu().numpy()[:-1]]
    if captioned:
        spelled = Names([snapshot.every_name[label] for label in round_.label_ids]).spelled
        parts.append(word_vectors(spelled, round_.settings["text_model"], home.cache).numpy())
    return unit(np.concatenate([unit(part - part.mean(axis=0)) for part in parts], axis=1))
