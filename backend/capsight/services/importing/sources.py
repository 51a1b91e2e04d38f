"""Sorting the paths that a user gives into images and files of captions or boxes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from capsight.core.errors import InputError
from capsight.core.progress import Progress, tracked
from capsight.formats.coco import read_coco
from capsight.formats.images import file_digest, find_files, is_image
from capsight.formats.listing import Listing, Notes, UnknownFormatError

READS = "It reads images (JPEG, PNG, WebP, …), folders, and COCO files of boxes or captions"
SKIPPED = "Skipped files that cannot be imported"
EXPORT_RECORD = ".capsight-export"
"""Marks an export's folder, and lists the checksums of the box and caption files written there."""


@dataclass(frozen=True)
class ListingFile:
    path: Path
    digest: str
    listing: Listing


@dataclass
class Sources:
    images: dict[Path, Path] = field(default_factory=dict)
    """Each image file with the folder that it was found under."""
    files: dict[Path, ListingFile] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)


def located(path: Path) -> Path:
    """The one spelling of a path. A link to a file keeps its name, which box files refer to."""
    path = path.expanduser()
    return path.parent.resolve() / path.name if path.is_file() else path.resolve()


def read_listing(path: Path) -> ListingFile:
    listing = read_coco(path)
    return ListingFile(path, file_digest(path), listing)


def is_within(path: Path, roots: Sequence[Path]) -> bool:
    """Whether it is under one of the resolved `roots`, once every link has been followed."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(root) for root in roots)


def gather(
    paths: Sequence[Path],
    home: Path,
    notes: Notes,
    progress: Progress,
    within: Sequence[Path] | None = None,
) -> Sources:
    """Raises for a path that is not there, before anything is read."""
    found = _list(paths, home, notes, within)
    sources = Sources()
    others = []
    for given, files in found.items():
        for file in files:
            if file.as_posix().encode(errors="replace").decode() != file.as_posix():
                notes.add(
                    "Skipped files whose names are not valid text. Rename them", ascii(str(file))
                )
            elif is_image(file):
                sources.images.setdefault(file, given.parent if file == given else given)
            else:
                others.append(file)

    for file in tracked(list(dict.fromkeys(others)), "Reading files", progress):
        try:
            if file.suffix.lower() != ".json" and not _opens_like_json(file):
                raise UnknownFormatError
            sources.files[file] = read_listing(file)
        except UnknownFormatError as error:
            if file in found:
                why = f": {error}" if error.args else ""
                sources.refused.append(
                    f"{file} is not a kind of file Capsight reads{why}. {READS}."
                )
            else:
                notes.add(
                    f"Skipped files that are not a kind of file Capsight reads. {READS}", file
                )
        except InputError as error:
            if file in found:
                sources.refused.append(str(error))
            else:
                notes.add(SKIPPED, error)

    for given, files in found.items():
        if files != [given] and not any(f in sources.images or f in sources.files for f in files):
            sources.refused.append(f"{given} holds nothing that Capsight can import. {READS}.")
    return sources


def _list(
    paths: Sequence[Path], home: Path, notes: Notes, within: Sequence[Path] | None
) -> dict[Path, list[Path]]:
    def allowed(path: Path) -> bool:
        inside = within is None or is_within(path, within)
        if not inside:
            notes.add(SKIPPED, f"{path} leads out of the folders that this server imports from.")
        return inside

    found = {}
    for path in filter(allowed, paths):
        files = find_files(path.expanduser(), lambda error: notes.add(SKIPPED, error), allowed)
        given = located(path)
        files = [given / file.relative_to(path.expanduser()) for file in files]
        if home.is_relative_to(given):  # Its thumbnails are not the user's images.
            files = [file for file in files if not file.is_relative_to(home)]
        inner = {folder for file in files for folder in file.relative_to(given).parents[:-1]}
        for export in sorted(given / folder for folder in inner):
            if os.path.lexists(export / EXPORT_RECORD):  # Its copies would double the originals.
                notes.add("Skipped Capsight's own exports. To import one, give its folder", export)
                files = [file for file in files if not file.is_relative_to(export)]
        found[given] = files
    return found


def _opens_like_json(path: Path) -> bool:
    """Keeps archives and videos from being read whole."""
    if path.suffix.lower() in (".jsonl", ".ndjson", ".ipynb"):
        return False
    try:
        with path.open("rb") as file:
            return file.read(256).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
    except OSError:
        return True  # The reader says what is wrong.
