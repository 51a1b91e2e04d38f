"""SigLIP's vectors of whole images, keyed by their content. Importing this loads no torch.

The file is a header and then records of one size. It only ever grows, so readers need no lock,
and a record that was cut short is written over by the next.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from capsight.core.boxes import Floats, Ints
from capsight.core.errors import writing_to
from capsight.core.files import write_atomically
from capsight.services.home import Home
from capsight.services.search.catalogue import DIGEST, Catalogue, Digests

_HEADER = np.dtype([("width", "<u4"), ("birth", "<u4")])
_WINDOW = 8192


@dataclass(frozen=True)
class ImageIndex:
    """The file as it was at one moment."""

    path: Path
    width: int = 0
    birth: int = 0
    """Random. It tells the file from one that was deleted before it."""
    size: int = 0

    @property
    def _record(self) -> np.dtype[np.void]:
        return np.dtype([("vector", "<f4", (self.width,)), ("digest", DIGEST)])

    def windows(self) -> Iterator[np.ndarray]:
        """The records, mapped a few at a time, so that a process never holds the whole file."""
        for start in range(0, self.size, _WINDOW):
            offset = _HEADER.itemsize + start * self._record.itemsize
            yield np.memmap(self.path, self._record, "r", offset, min(_WINDOW, self.size - start))

    def similarities(self, vector: Floats) -> Floats:
        """The cosine with each row."""
        parts = (window["vector"] @ vector for window in self.windows())
        return np.concatenate([np.zeros(0, np.float32), *parts])

    def extended(self, digests: Digests, vectors: Floats) -> "ImageIndex":
        """Append to the file, which only a home's one worker may do."""
        index = self
        if self.width != vectors.shape[1] or not self.path.exists():
            index = ImageIndex(self.path, vectors.shape[1], int.from_bytes(os.urandom(4)))
            write_atomically(self.path, np.array((index.width, index.birth), _HEADER).tobytes())
        records = np.zeros(len(digests), index._record)
        records["vector"], records["digest"] = vectors, digests
        with writing_to(self.path), self.path.open("r+b") as file:
            file.seek(_HEADER.itemsize + index.size * records.itemsize)
            file.write(records.tobytes())
            file.flush()
            os.fsync(file.fileno())
        return replace(index, size=index.size + len(records))

    def problem(self, project_id: int) -> str | None:
        """What last kept a project's images from being indexed."""
        with suppress(OSError):
            return self.path.with_suffix(f".{project_id}.txt").read_text("utf-8") or None
        return None

    def note_problem(self, project_id: int, problem: str | None) -> None:
        if problem != self.problem(project_id):
            content = (problem or "").encode(errors="replace")
            write_atomically(self.path.with_suffix(f".{project_id}.txt"), content)


def open_index(home: Home, model: str) -> ImageIndex:
    key = hashlib.sha256(os.fsencode(model)).hexdigest()[:24]
    path = home.cache / "search" / f"{key}.vectors"
    try:
        index = ImageIndex(path, *np.fromfile(path, _HEADER, 1)[0].tolist())
        size = (path.stat().st_size - _HEADER.itemsize) // index._record.itemsize
    except (OSError, IndexError, ValueError):
        return ImageIndex(path)
    return replace(index, size=size if index.width else 0)


_rows: WeakKeyDictionary[Catalogue, tuple[ImageIndex, Ints]] = WeakKeyDictionary()


def rows_of(index: ImageIndex, catalogue: Catalogue) -> Ints:
    """Each image's row in the index, or -1."""
    known = _rows.get(catalogue)
    if known is None or known[0] != index:
        stored = (digest for window in index.windows() for digest in window["digest"].tolist())
        rows = {digest: row for row, digest in enumerate(stored)}
        found = [rows.get(digest, -1) for digest in catalogue.digests.tolist()]
        known = _rows[catalogue] = (index, np.array(found, np.int64))
    return known[1]
