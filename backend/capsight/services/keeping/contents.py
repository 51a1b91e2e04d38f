"""Which parts of a home are worth keeping."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from capsight.core.errors import StorageError, writing_to
from capsight.core.progress import Progress
from capsight.db.pairing import MARK, SQLITE_FILE
from capsight.services.workforce import MARKS

ROUNDS = "rounds"
STAGING = ".restoring"
"""Where a restore unpacks."""
MAY_BE_LINKS = (ROUNDS, "uploads", "samples")
"""Capsight's own folders, which may have been put on another disk."""

WAITING = "Waiting for another backup, restore or prune"

_PASSING = {"cache", "locks", "lost+found", MARKS, STAGING}


def is_content(name: str) -> bool:
    """Of an entry at the top of a home: not a cache, a lock or a part of the database."""
    of_database = name.startswith((f"{SQLITE_FILE}-", MARK)) or name == SQLITE_FILE
    return not (name in _PASSING or of_database or name.endswith(".lock"))


def is_partial(name: str) -> bool:
    """Of a file that `write_atomically` has not finished."""
    return name.startswith(".") and name.endswith(".partial")


@dataclass
class Contents:
    files: dict[str, int] = field(default_factory=dict)
    """Sizes by the path relative to the home."""
    left_out: list[str] = field(default_factory=list)
    """Links to other places, and whatever is neither a file nor a folder."""


def list_contents(home: Path, round_folders: Collection[str]) -> Contents:
    """Of `rounds/`, only `round_folders`: the others are being written, or were given up."""
    contents, waiting = Contents(), [""]
    while waiting:
        folder = waiting.pop()
        for entry in _entries(home / folder):
            path = f"{folder}/{entry.name}" if folder else entry.name
            if is_partial(entry.name) or not (folder or is_content(entry.name)):
                continue
            if folder == ROUNDS and path not in round_folders:
                continue
            if entry.is_dir(follow_symlinks=path in MAY_BE_LINKS or folder == ROUNDS):
                waiting.append(path)
            elif entry.is_file(follow_symlinks=False):
                with suppress(FileNotFoundError):
                    contents.files[path] = entry.stat().st_size
            else:
                contents.left_out.append(path)
    return contents


def is_own(folder: Path) -> bool:
    """Whether no link leads to this folder of a home. Behind one, it may be another home's too."""
    return folder.is_dir() and folder.resolve() == folder


def folders_in(folder: Path) -> list[Path]:
    """Without links."""
    entries = _entries(folder) if is_own(folder) else []
    return [folder / entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]


def files_under(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """At any depth. Links are neither listed nor followed."""
    for entry in _entries(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from files_under(folder / entry.name)
        elif entry.is_file(follow_symlinks=False):
            with suppress(FileNotFoundError):
                yield folder / entry.name, entry.stat()


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise unreadable(folder, error) from error


def unreadable(path: Path, error: OSError) -> StorageError:
    return StorageError(f"Cannot read {path}: {error.strerror or error}. Check its permissions.")


@contextmanager
def in_turn(home: Path, progress: Progress) -> Iterator[None]:
    """Waits for any other backup, restore or prune of this home. `progress` can end the wait."""
    lock = FileLock(home / "locks" / "keeping.lock", timeout=0.5)
    while not lock.is_locked:
        with writing_to(home), suppress(Timeout):
            lock.acquire()
        if not lock.is_locked:
            progress(WAITING, 0, 1)
    try:
        yield
    finally:
        lock.release()
