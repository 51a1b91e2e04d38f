"""Whether enough has been boxed for a first round."""

import math
from collections import Counter

from sqlalchemy import select, union

from capsight.core.words import Split
from capsight.db.tables import CheckedImage, Decision, Image
from capsight.services.home import Home
from capsight.services.labels.tallies import tally_of
from capsight.services.projects import find_project, labels_of
from capsight.services.starting.views import LabelProgress, StartProgress, StartStage

WANTED_IMAGES = 30
"""Without a test split a fifth of them is held out, and a score needs ten boxes on those."""
WANTED_BOXES = 5
WANTED_SHARE = 0.8
"""Of the labels. The rarest should not hold up the rest."""


def start_progress(home: Home, project_name: str) -> StartProgress:
    with home.db.read() as session:
        project = find_project(session, project_name)
        labels, tally = labels_of(session, project), tally_of(session, project)
        own = select(Image.id).filter_by(project_id=project.id)
        train = own.filter_by(split=Split.TRAIN)
        touched = union(select(CheckedImage.image_id), select(Decision.image_id))
        boxed = session.scalars(train.where(Image.id.in_(touched)))
        said = [tally.said[image_id] for image_id in boxed if image_id in tally.said]
        # Counting stops once it is clear that some image is still to do.
        images = len(session.scalars(train.limit(len(said) + WANTED_IMAGES)).all())
    boxes = Counter(box.label for one in said for box in one.boxes if not box.crowd)
    complete = sum(bool(one.complete) for one in said)
    wanted = min(WANTED_IMAGES, images)
    ready = sum(boxes[label.id] >= WANTED_BOXES for label in labels)
    short = math.ceil(WANTED_SHARE * len(labels)) - ready

    if not labels:
        stage, advice = StartStage.NAMING, "Name the things that the detector should find."
    elif not any(not box.crowd for one in said if one.complete for box in one.boxes):
        stage = StartStage.BOXING
        advice = "Drag a box around every object that has a label, then mark the image complete."
    elif complete < images and (complete < wanted or short > 0):
        stage, advice = StartStage.FEW, _what_is_left(wanted - complete, short)
    else:
        stage, advice = StartStage.ENOUGH, "That is enough for a first detector. Press Update."
    progress = [LabelProgress(id=one.id, name=one.name, boxes=boxes[one.id]) for one in labels]
    return StartProgress(
        stage=stage,
        advice=advice,
        complete_images=complete,
        wanted_images=wanted,
        wanted_boxes=WANTED_BOXES,
        labels=sorted(progress, key=lambda label: label.boxes),
    )


def _what_is_left(images: int, labels: int) -> str:
    steps = []
    if images > 0:
        steps.append(f"{images:,} more image{'s' * (images > 1)}")
    if labels > 0:
        steps.append(f"{labels:,} more label{'s' * (labels > 1)} with {WANTED_BOXES} boxes")
    return f"Update works now, and better after {' and '.join(steps)}."
