"""A project as it stood at one moment, so that people can keep working while it is used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sqlalchemy import select

from capsight.core.annotations import Annotation, LabelledBox
from capsight.core.detections import Detections
from capsight.core.errors import InputError
from capsight.core.succession import Succession
from capsight.core.words import Share
from capsight.db.tables import Image, Project, Round, RoundImage
from capsight.evaluation.average_precision import Truth
from capsight.formats.images import reading_image
from capsight.services.annotations import load_captions, usable_annotations
from capsight.services.home import Home
from capsight.services.image_files import has_changed
from capsight.services.mismatches import last_decision_id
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
    with home.db.read() as session:
        project = find_project(session, name)
        labels = labels_of(session, project)
        captions, said = load_captions(session, project), usable_annotations(session, project)
        items = [
            Item(image, path, captions.get(image.id, ()), said.get(image.id, Annotation()))
            for image, path in images_of(session, project)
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


def checked(snapshot: Snapshot) -> tuple[Snapshot, list[str]]:
    """The snapshot without its deleted images, and notes on what cannot be used.

    An image that is not what was imported is refused: its features would be another's.
    """
    there = [item for item in snapshot.items if _is_there(item)]
    missing = sorted({item.path for item in snapshot.items} - {item.path for item in there})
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
