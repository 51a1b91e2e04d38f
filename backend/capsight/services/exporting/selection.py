"""What goes into an export, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from capsight.core.annotations import Annotation
from capsight.core.errors import InputError
from capsight.db.tables import Image
from capsight.formats.listing import ListedBox, ListedImage
from capsight.services.annotations import load_captions, usable_annotations
from capsight.services.home import Home
from capsight.services.importing.labels import spellings, tidy_labels
from capsight.services.projects import find_project, images_of, labels_of


@dataclass(frozen=True)
class Chosen:
    image: Image
    path: Path
    listed: ListedImage
    boxed: bool
    """False for an image that was never boxed, which a box file must not list."""


@dataclass(frozen=True)
class Selection:
    images: list[Chosen]
    labels: list[str]
    unused_labels: list[str]
    """Those that nobody has boxed or looked for, on any image."""
    partly_boxed: int
    never_boxed: int
    """The last two count images that were left out."""


def select_images(
    home: Home, project: str, only: Sequence[str] | None, incomplete: bool
) -> Selection:
    """The images that are complete for every exported label; with `incomplete`, every image.

    Other trainers take whatever has no box for background, so a partly boxed image misleads them.
    """
    with home.db.read() as session:
        row = find_project(session, project)
        images = images_of(session, row)
        annotations = usable_annotations(session, row)
        captions = load_captions(session, row)
        names = {label.id: label.name for label in labels_of(session, row)}

    if only is None:
        used = set[int]().union(*(said.complete | said.present for said in annotations.values()))
        unused = [name for label, name in names.items() if label not in used]
        names = {label: name for label, name in names.items() if label in used}
    else:
        unused, names = [], _named(tidy_labels(only), names)

    chosen, partly_boxed, never_boxed = [], 0, 0
    for image, path in images:
        said = annotations.get(image.id, Annotation())
        boxes = [ListedBox(names[b.label], b.box, b.crowd) for b in said.boxes if b.label in names]
        unfinished = frozenset(name for label, name in names.items() if label not in said.complete)
        boxed = bool(boxes) or len(unfinished) < len(names)
        if incomplete or (boxed and not unfinished):
            texts = captions.get(image.id, [])
            listed = ListedImage(path.name, image.width, image.height, boxes, texts, unfinished)
            chosen.append(Chosen(image, path, listed, boxed))
        else:
            partly_boxed += boxed
            never_boxed += not boxed
    if not chosen:
        raise InputError(
            f'"{project}" has no image that is complete for every label ({partly_boxed:,} are '
            f"partly boxed, {never_boxed:,} never boxed). Choose fewer labels with --labels, "
            "or export every image with --incomplete."
        )
    return Selection(chosen, list(names.values()), unused, partly_boxed, never_boxed)


def _named(wanted: Sequence[str], names: dict[int, str]) -> dict[int, str]:
    found = spellings(wanted, names.values())
    if unknown := [name for name in wanted if name not in found]:
        known = ", ".join(names.values()) or "none"
        raise InputError(f'There is no label "{unknown[0]}". The labels are: {known}.')
    ids = {name: label for label, name in names.items()}
    return {ids[name]: name for name in found.values()}
