"""Running the current round's detector on any images."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from capsight.core.detections import Detections
from capsight.core.errors import InputError, writing_to
from capsight.core.files import write_atomically
from capsight.core.progress import Progress, silent
from capsight.formats.coco.writer import DETECTIONS, encode_detections
from capsight.formats.images import ImageFacts, find_images
from capsight.formats.listing import ListedBox, ListedImage
from capsight.learning.examples import Picture
from capsight.services.evaluating import untrained
from capsight.services.home import Home
from capsight.services.image_files import inspected
from capsight.services.projects import current_round, find_project, labels_of, succession_of
from capsight.services.rounds.models import load_detector


@dataclass(frozen=True)
class Prediction:
    labels: list[str]
    images: list[ListedImage]
    """Named by their paths from the folder that holds all that was asked for."""
    skipped: list[str]
    """Why each unreadable image was left out."""


def predict(
    home: Home,
    project_name: str,
    paths: Sequence[Path],
    *,
    min_confidence: float = 0,
    progress: Progress = silent,
) -> Prediction:
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_ = current_round(session, project)
        names = {label.id: label.name for label in labels_of(session, project)}
        succession = succession_of(session, project)
    if round_ is None:
        raise untrained(project_name)

    paths = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    files = list(dict.fromkeys(file for path in paths for file in find_images(path)))
    results = dict(inspected(files, progress, "Reading images"))
    readable = {file: facts for file, facts in results.items() if isinstance(facts, ImageFacts)}
    skipped = [str(error) for error in results.values() if isinstance(error, InputError)]
    if not readable:
        places = ", ".join(map(str, paths))
        raise InputError(skipped[0] if skipped else f"There are no images in {places}.")

    label_ids = sorted(succession.todays(round_.label_ids))
    labels = [names[label] for label in label_ids]
    pictures = [Picture(file, facts.digest) for file, facts in readable.items()]
    found = load_detector(home, round_, round_.label_ids).detect(pictures, home.cache, progress)
    found = [succession.detections(boxes, round_.label_ids, label_ids) for boxes in found]
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in paths])
    images = [
        ListedImage(
            file.relative_to(root).as_posix(),
            facts.width,
            facts.height,
            _listed(
                boxes[boxes.scores >= min_confidence].scaled(facts.width, facts.height), labels
            ),
        )
        for (file, facts), boxes in zip(readable.items(), found, strict=True)
    ]
    return Prediction(labels, images, skipped)


def predict_to_file(
    home: Home,
    project_name: str,
    paths: Sequence[Path],
    destination: Path,
    *,
    min_confidence: float = 0,
    progress: Progress = silent,
) -> Prediction:
    """Write a COCO file. It may replace earlier predictions, but no other file."""
    with writing_to(destination):
        if destination.is_dir():
            raise InputError(f"{destination} is a folder. Name a file, such as detections.json.")
        if destination.exists():
            with destination.open("rb") as file:
                start = file.read(200)
            if start and DETECTIONS.encode() not in start:
                raise InputError(
                    f"{destination} exists and holds something other than Capsight's predictions. "
                    "Choose another name, or delete it first."
                )
    made = predict(home, project_name, paths, min_confidence=min_confidence, progress=progress)
    write_atomically(destination, encode_detections(made.images, made.labels))
    return made


def _listed(found: Detections, labels: Sequence[str]) -> list[ListedBox]:
    corners = found.boxes.astype(float).round(2).tolist()
    return [
        ListedBox(labels[label], tuple(box), score=float(f"{score:.5g}"))
        for box, label, score in zip(corners, found.labels, found.scores, strict=True)
    ]
