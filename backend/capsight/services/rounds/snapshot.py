"""A project as it stood at one moment, so that people can keep working while it is used."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation, LabelledBox
from capsight.core.detections import Detections
from capsight.core.errors import InputError
from capsight.core.succession import Succession
from capsight.core.words import Share
from capsight.db.tables import Folder, Image, Project, Round, RoundImage
from capsight.evaluation.average_precision import Truth
from capsight.formats.images import reading_image
from capsight.services.annotations import (
    IMAGES_A_QUERY,
    captions_in_parts,
    load_captions,
    usable_annotations,
)
from capsight.services.home import Home
from capsight.services.image_files import has_changed
from capsight.services.ledger import imports_stamp, last_decision_id
from capsight.services.projects import (
    current_round,
    every_label,
    find_project,
    images_of,
    labels_of,
    succession_of,
)


@dataclass(frozen=True, eq=False)
class Item:
    image: Image
    path: Path
    captions: Sequence[str]
    said: Annotation


@dataclass(frozen=True)
class Snapshot:
    """Its methods turn label ids into positions, and pixels into fractions, for the models."""

    project: Project
    label_ids: list[int]
    names: list[str]
    items: list[Item]
    last_decision_id: int
    current: Round | None
    current_test: frozenset[int]
    """The images that the current round was scored on."""
    succession: Succession = field(default_factory=Succession)
    every_name: dict[int, str] = field(default_factory=dict)
    """By id, with the merged and removed labels that a round may have."""

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {label_id: position for position, label_id in enumerate(self.label_ids)}

    def position(self, label_id: int) -> int:
        return self._positions[label_id]

    def positions(self, label_ids: Iterable[int]) -> frozenset[int]:
        return frozenset(self._positions[label] for label in label_ids if label in self._positions)

    def forebears(self, round_: Round) -> list[int]:
        """For each label, the one of `round_` that it continues: itself, or one merged into it."""
        known = set(round_.label_ids)
        return [
            next((member for member in self.succession.members(label) if member in known), label)
            for label in self.label_ids
        ]

    def boxes(self, item: Item, boxes: Sequence[LabelledBox]) -> Detections:
        pixels = Detections.of([b.box for b in boxes], [self._positions[b.label] for b in boxes])
        return pixels.scaled(1 / item.image.width, 1 / item.image.height)

    def truth(self, item: Item) -> Truth:
        crowd = np.array([box.crowd for box in item.said.boxes], dtype=bool)
        return Truth(self.boxes(item, item.said.boxes), crowd, self.positions(item.said.complete))


def take_snapshot(home: Home, name: str) -> Snapshot:
    """What only imports change is read in short transactions first, so that saves need not wait."""
    with home.db.read() as session:
        project = find_project(session, name)
        before = _imports(session, project)
    files, captions = _files_in_parts(home, project), captions_in_parts(home, project.id)
    with home.db.read() as session:
        project = find_project(session, name)
        if _imports(session, project) != before:
            files, captions = images_of(session, project), load_captions(session, project)
        labels, said = labels_of(session, project), usable_annotations(session, project)
        nothing = Annotation()
        items = [
            Item(image, path, captions.get(image.id, ()), said.get(image.id, nothing))
            for image, path in files
        ]
        current = current_round(session, project)
        tested = select(RoundImage.image_id).filter_by(
            round_id=current and current.id, share=Share.TEST
        )
        return Snapshot(
            project,
            [label.id for label in labels],
            [label.name for label in labels],
            items,
            last_decision_id(session, project),
            current,
            frozenset(session.scalars(tested)),
            succession_of(session, project),
            {label.id: label.name for label in every_label(session, project)},
        )


def _imports(session: Session, project: Project) -> Hashable:
    folders = select(Folder.id, Folder.path).filter_by(project_id=project.id).order_by(Folder.id)
    return (imports_stamp(session, project), *map(tuple, session.execute(folders)))


def _files_in_parts(home: Home, project: Project) -> list[tuple[Image, Path]]:
    own = select(Image, Folder.path).join(Folder).where(Image.project_id == project.id)
    files: list[tuple[Image, Path]] = []
    while True:
        rest = own.where(Image.id > (files[-1][0].id if files else 0)).order_by(Image.id)
        with home.db.read() as session:
            part = session.execute(rest.limit(IMAGES_A_QUERY)).all()
        files += [(image, Path(folder, image.path)) for image, folder in part]
        if len(part) < IMAGES_A_QUERY:
            return files


def checked(snapshot: Snapshot) -> tuple[Snapshot, list[str]]:
    """The snapshot without its deleted images, and notes on what cannot be used.

    An image that is not what was imported is refused: its features would be another's.
    """
    there = [item for item in snapshot.items if _is_there(item)]
    missing = sorted({item.path for item in set(snapshot.items).difference(there)})
    if len(missing) > len(there):
        raise InputError(
            f"{len(missing):,} of the project's images are missing, such as {missing[0]}. If their "
            "folder moved, run `capsight relink`; to go on without them, `capsight remove`."
        )
    stale = [item.path for item in there if item.image.pixels_changed]
    causes = {
        "Images left out, since their files are missing": missing,
        "Images whose boxes are not used, since their pixels changed": stale,
    }
    notes = [f"{cause}: {len(p):,}, such as {p[0]}." for cause, p in causes.items() if p]
    return replace(snapshot, items=there), notes


def _is_there(item: Item) -> bool:
    with reading_image(item.path):
        if not item.path.exists():
            return False
        if not has_changed(item.image, item.path):
            return True
    raise InputError(
        f"{item.path} has changed since it was imported. Run `capsight import` on its folder again."
    )
