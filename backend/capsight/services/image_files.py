"""Looking at image files, and comparing them with what was imported."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from capsight.core.duplicates import near_duplicates
from capsight.core.errors import InputError
from capsight.core.progress import Progress, tracked
from capsight.db.tables import Image
from capsight.formats.images import ImageFacts, file_digest, inspect_image

THREADS = min(8, os.cpu_count() or 1)


def inspected(
    files: Sequence[Path], progress: Progress, stage: str = "Checking images"
) -> Generator[tuple[Path, ImageFacts | InputError], None, None]:
    """In order, decoded by several threads."""

    def attempt(file: Path) -> ImageFacts | InputError:
        try:
            return inspect_image(file)
        except InputError as error:
            return error.with_traceback(None)

    pool = ThreadPoolExecutor(THREADS)
    try:
        results = pool.map(attempt, files)
        yield from zip(tracked(files, stage, progress), results, strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def is_untouched(image: Image | None, file: Path) -> bool:
    if image is None:
        return False
    try:
        status = file.stat()
    except OSError:
        return False
    return (status.st_size, status.st_mtime_ns) == (image.file_size, image.modified_ns)


def has_changed(image: Image, file: Path) -> bool:
    """Whether the file's bytes differ. It is read only if its size or time does."""
    return not is_untouched(image, file) and file_digest(file) != image.digest


def shows_the_same(image: Image, facts: ImageFacts) -> bool:
    return len(near_duplicates([image.fingerprint], [facts.fingerprint])[0]) > 0
