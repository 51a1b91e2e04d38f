"""A backup's file format. Every later release must read every format that was released.

Format 1 is a ZIP file. `home/` holds a home without its cache, and `manifest.json` describes it.
The database is always the SQLite file `home/capsight.db`, with the schema of the release that wrote
it, so the migrations that open an old home also restore an old backup.
"""

import hashlib
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from capsight.core.errors import InputError, writing_to
from capsight.core.progress import Progress
from capsight.db.schema import revisions

FORMAT = 1
MANIFEST = "manifest.json"
DATABASE = "capsight.db"
LARGEST_MANIFEST = 2**29
"""In bytes. It has room for two million files."""

_CHUNK = 2**20
_DENSE = {".safetensors", ".jpg", ".jpeg", ".png", ".webp", ".zip", ".gz"}
"""Compressing these costs time and saves little."""
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)

Advance = Callable[[int], None]
"""Called with the number of bytes that were just handled."""


def counting(stage: str, size: int, progress: Progress) -> Advance:
    """Reports in megabytes."""
    done, total = 0, math.ceil(size / 1e6)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(stage, min(math.ceil(done / 1e6), total), total)

    return advance


def stays_inside(path: str) -> bool:
    """Whether `path`, joined to a folder, names something under it on every platform."""
    parts = path.replace("\\", "/").split("/")
    return not {"", ".", ".."} & set(parts) and "\0" not in path and path[1:2] != ":"


def _inside(path: str) -> str:
    if not stays_inside(path):
        raise ValueError("It leads out of the home")
    return path


Inside = Annotated[str, AfterValidator(_inside)]


class Member(BaseModel):
    path: Inside
    """Relative to the home, with forward slashes."""
    size: Annotated[int, Field(ge=0)]
    sha256: str
    modified_ns: Annotated[int, Field(gt=-(2**63), lt=2**63)]
    """An image whose size and time are unchanged is not read again."""


class ImageFolder(BaseModel):
    project: str
    path: str
    images: int


class _Heading(BaseModel):
    """What every format begins with."""

    kind: Literal["capsight-backup"]
    format: int


class Manifest(_Heading):
    version: str
    """Of the Capsight that wrote it."""
    revision: str
    """The database's last migration."""
    created_at: datetime
    home: str
    """Where the home was. The database has absolute paths into it."""
    linked: dict[Inside, str] = {}
    """The real place of each folder of the home that was a link."""
    projects: list[str]
    image_folders: list[ImageFolder]
    """Those outside the home, which the backup does not hold."""
    files: list[Member]


def add_file(archive: zipfile.ZipFile, path: str, source: IO[bytes], advance: Advance) -> Member:
    status = os.fstat(source.fileno())
    archive.compression = (
        zipfile.ZIP_STORED if Path(path).suffix.lower() in _DENSE else zipfile.ZIP_DEFLATED
    )
    digest, size = hashlib.sha256(), 0
    with archive.open(f"home/{path}", "w", force_zip64=True) as member:
        while chunk := source.read(_CHUNK):
            digest.update(chunk)
            size += member.write(chunk)
            advance(len(chunk))
    return Member(path=path, size=size, sha256=digest.hexdigest(), modified_ns=status.st_mtime_ns)


class Archive:
    """A backup that is open for reading."""

    def __init__(self, path: Path, files: zipfile.ZipFile) -> None:
        self._path, self._files = path, files
        with _reading(path):
            if files.getinfo(MANIFEST).file_size > LARGEST_MANIFEST:
                raise damaged(path, "its manifest is too large")
            with files.open(MANIFEST) as member:
                content = member.read(LARGEST_MANIFEST)
            if _Heading.model_validate_json(content).format > FORMAT:
                raise self._too_new()
            self.manifest = Manifest.model_validate_json(content)
        if self.manifest.revision not in revisions():
            raise self._too_new()
        paths = [member.path for member in self.manifest.files]
        if DATABASE not in paths or len(set(paths)) < len(paths):
            raise damaged(path, "its list of files is wrong")
        self.size = sum(member.size for member in self.manifest.files)

    def chunks(self, member: Member) -> Iterator[bytes]:
        """Never more than the listed size. It raises at the end if they were the wrong bytes."""
        digest, left = hashlib.sha256(), member.size
        with _reading(self._path), self._files.open(f"home/{member.path}") as source:
            while chunk := source.read(min(_CHUNK, left)):
                digest.update(chunk)
                left -= len(chunk)
                yield chunk
        if left or digest.hexdigest() != member.sha256:
            raise damaged(self._path, f"{member.path} does not match its checksum")

    def extract(self, member: Member, folder: Path, advance: Advance) -> None:
        """Always as a plain new file, whatever the archive says that it is."""
        target = folder / member.path
        with writing_to(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as file:
                for chunk in self.chunks(member):
                    advance(file.write(chunk))
                file.flush()
                os.fsync(file.fileno())
            os.utime(target, ns=(member.modified_ns, member.modified_ns))

    def _too_new(self) -> InputError:
        return InputError(f"A newer Capsight wrote {self._path}. Upgrade Capsight to restore it.")


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with _reading(path):
        files = zipfile.ZipFile(path)
    with files:
        yield Archive(path, files)


def damaged(path: Path, reason: str) -> InputError:
    return InputError(
        f"{path} is damaged, cut off or not a Capsight backup: {reason}. "
        "Copy it again, or use another backup."
    )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "its start"
        raise damaged(path, f"its manifest is wrong at {place}") from error
    except _UNREADABLE as error:
        raise damaged(path, str(error).strip('".') or "it ends too early") from error
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Check the path and its permissions."
        ) from error
