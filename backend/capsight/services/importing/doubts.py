"""What an import went through with, but the user should look at."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from capsight.db.tables import Image
from capsight.formats.listing import Notes
from capsight.services.importing.images import StoredImages
from capsight.services.importing.labels import spellings
from capsight.services.importing.sources import Sources, located
from capsight.services.info import leaked_images

HELD_OUT_FOLDER = re.compile(r"(test|val|valid|validation)\d*", re.IGNORECASE)


def note_changes(
    images: Sequence[tuple[Image, Path]], paths: Sequence[Path], stored: StoredImages, notes: Notes
) -> None:
    """Known images that were edited, deleted or moved."""
    for file in stored.changed:
        notes.add(
            "Images that changed since their last import. Old boxes on a new picture go unused",
            file,
        )
    roots = [located(path) for path in paths if path.expanduser().is_dir()]
    given = {image.digest: path for image, path in images if image.id in stored.ids}
    for image, path in images:
        expected = image.digest in given or any(map(path.is_relative_to, roots))
        if image.id in stored.ids or not expected or os.path.lexists(path):
            continue
        if image.digest in given:
            notes.add(
                "Images that seem to have moved, and are now in the project twice. "
                "Run `capsight remove` on the new place, then `capsight relink`",
                f"{path} -> {given[image.digest]}",
            )
        else:
            notes.add(
                "Imported images that are gone. Put them back, or run `capsight remove`", path
            )


def note_leaks(
    images: Sequence[tuple[Image, Path]], sources: Sources, unassigned: Sequence[Path], notes: Notes
) -> None:
    """`unassigned` went to the train split because no split was given."""
    for file in unassigned:
        root = sources.images[file]
        if any(map(HELD_OUT_FOLDER.fullmatch, (root.name, *file.relative_to(root).parts[:-1]))):
            notes.add(
                "Images in a test or validation folder went to the train split. "
                "To hold them out, import that folder again with --split test",
                file,
            )
    for train, test in leaked_images(images):
        notes.add(
            "Train images that copy a test image, and stay out of training", f"{train} = {test}"
        )


def note_unknown_labels(names: Sequence[str], sources: Sources, notes: Notes) -> None:
    categories = {name for file in sources.files.values() for name in file.listing.labels}
    for name in names if categories else []:
        if not spellings([name], categories):
            notes.add("Labels that no given box file has as a category. Check the spelling", name)
