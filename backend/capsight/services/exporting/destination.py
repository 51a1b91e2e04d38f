"""Writing into a folder of the user's without destroying what is there."""

import hashlib
import itertools
import os
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from capsight.core.errors import ConflictError, InputError, writing_to
from capsight.core.files import write_atomically
from capsight.db.tables import Image
from capsight.formats.images import reading_image, upright_copy
from capsight.services.importing.sources import EXPORT_RECORD


class Destination:
    """Replaces only what an export of the same project wrote, and nobody has edited since."""

    def __init__(self, folder: Path, project: str, names: Iterable[str]) -> None:
        """Raises if one of the files `names`, which the export owns, is somebody else's."""
        self._folder, self._project, self._names = folder, project, list(names)
        self._taken: set[str] = set()
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            record = folder / EXPORT_RECORD
            self._written = set(record.read_bytes().split()) if record.exists() else set()
            for path in (folder / name for name in self._names):
                if os.path.lexists(path) and self._checksum(path.read_bytes()) not in self._written:
                    raise ConflictError(
                        f"{path} is in the way: it was edited, or is not from an export of this "
                        "project. Move it, or choose another folder with --out."
                    )
            record.touch()

    def add_image(self, image: Image, source: Path, subfolder: str) -> str:
        """Copy an image, upright, under a free name. Gives its path relative to the folder."""
        with reading_image(source):
            content = source.read_bytes()
        if hashlib.sha256(content).hexdigest() != image.digest:
            raise InputError(
                f"{source} changed after it was imported, so its boxes may not fit. "
                "Import its folder again, then export."
            )
        if image.orientation != 1:
            content = upright_copy(source)
        # Readers take a backslash for a folder.
        stem = source.stem.replace("\\", "_")
        for number in itertools.count(1):
            name = f"{subfolder}/{stem}{f'-{number}' if number > 1 else ''}{source.suffix}"
            target = self._folder / name
            key = unicodedata.normalize("NFC", name).casefold()  # As Windows and macOS compare.
            with writing_to(target):
                if key in self._taken or not _is_free_or_same(target, content):
                    continue
                if not target.exists():
                    write_atomically(target, content)
            self._taken.add(key)
            break
        return name

    def finish(self, files: Mapping[str, bytes]) -> None:
        """Write the export's own files, and take away those of an earlier one that it lacks."""
        self._written.update(map(self._checksum, files.values()))
        write_atomically(self._folder / EXPORT_RECORD, b"\n".join(sorted(self._written)))
        for name in self._names:
            if name in files:
                write_atomically(self._folder / name, files[name])
            else:
                with writing_to(self._folder):
                    (self._folder / name).unlink(missing_ok=True)

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(f"{self._project}\n".encode() + content).hexdigest().encode()


def _is_free_or_same(target: Path, content: bytes) -> bool:
    return not os.path.lexists(target) or (target.is_file() and target.read_bytes() == content)
