"""What a project holds, in figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select

from capsight.core.duplicates import near_duplicates
from capsight.core.words import Split
from capsight.db.tables import AnnotationFile, Decision, Folder, Image, Round
from capsight.services.annotations import in_force, load_annotations, load_captions
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project, images_of, labels_of


@dataclass(frozen=True)
class SplitInfo:
    images: int
    captioned_images: int
    captions: int
    gold_images: int
    boxes: int


@dataclass(frozen=True)
class ProjectInfo(SplitInfo):
    """Gold images and boxes are counted with the decisions applied."""

    name: str
    labels: list[str]
    boxes_per_label: dict[str, int]
    splits: dict[str, SplitInfo]
    decisions: int
    rounds: int
    current_round: int | None
    map50: float | None
    changed_images: list[str]
    """Images with boxes whose pixels changed since."""
    folders: list[str]
    missing_folders: list[str]
    files: list[str]


def project_info(home: Home, project: str) -> ProjectInfo:
    with home.db.read() as session:
        row = find_project(session, project)
        images = images_of(session, row)
        captions = load_captions(session, row)
        annotations = load_annotations(session, row)
        labels = labels_of(session, row)
        current = current_round(session, row)
        decisions, rounds = (
            session.scalar(select(func.count()).select_from(table).where(*conditions)) or 0
            for table, *conditions in (
                (Decision, Decision.project_id == row.id, in_force()),
                (Round, Round.project_id == row.id, Round.finished()),
            )
        )
        folders, files = (
            list(session.scalars(select(t.path).where(t.project_id == row.id).order_by(t.id)))
            for t in (Folder, AnnotationFile)
        )

    def count(ids: set[int]) -> SplitInfo:
        said = [annotations[image_id] for image_id in ids & annotations.keys()]
        return SplitInfo(
            images=len(ids),
            captioned_images=len(ids & captions.keys()),
            captions=sum(len(captions.get(image_id, ())) for image_id in ids),
            gold_images=sum(bool(annotation.complete) for annotation in said),
            boxes=sum(len(annotation.boxes) for annotation in said),
        )

    boxes = Counter(box.label for said in annotations.values() for box in said.boxes)
    return ProjectInfo(
        **vars(count({image.id for image, _ in images})),
        name=row.name,
        labels=[label.name for label in labels],
        boxes_per_label={label.name: boxes[label.id] for label in labels},
        splits={s.value: count({i.id for i, _ in images if i.split is s}) for s in Split},
        decisions=decisions,
        rounds=rounds,
        current_round=row.current_round,
        map50=current.map50 if current else None,
        changed_images=[str(p) for i, p in images if i.pixels_changed and i.id in annotations],
        folders=folders,
        missing_folders=[folder for folder in folders if not Path(folder).is_dir()],
        files=files,
    )


def leaked_images(images: Sequence[tuple[Image, Path]]) -> list[tuple[Path, Path]]:
    """Each train image that is a copy or near copy of a test image, with that test image."""
    train, test = (
        [pair for pair in images if pair[0].split is s] for s in (Split.TRAIN, Split.TEST)
    )
    pairs = near_duplicates(*([image.fingerprint for image, _ in side] for side in (test, train)))
    original = {int(copy): int(held) for held, copy in zip(*pairs, strict=True)}
    return [(train[copy][1], test[held][1]) for copy, held in sorted(original.items())]
