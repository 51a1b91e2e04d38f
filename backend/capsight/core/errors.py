"""Domain errors. Each message names the cause and the remedy, and is shown to users as it is."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class CapsightError(Exception):
    """Something that a user can put right."""


class InputError(CapsightError):
    """A file, a setting or a request is wrong."""


class NotFoundError(CapsightError):
    """A project, an image or another stored thing does not exist."""


class NotSignedInError(CapsightError):
    """Nobody knows who asks."""


class TooOftenError(CapsightError):
    """The same request will be heard again after `seconds`."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class ForbiddenError(CapsightError):
    """Whoever asks may not do this."""


class ConflictError(CapsightError):
    """The request clashes with other work, finished or running."""


class NotReadyError(CapsightError):
    """Background work has yet to make what was asked for. Asking again later will do."""


class UnavailableError(NotReadyError):
    """The database is busy or out of reach just now. A write may or may not have committed."""


class ModelError(CapsightError):
    """A pretrained model cannot be fetched or loaded."""


class StorageError(CapsightError):
    """The disk is full, or cannot be written to."""


class CancelledError(CapsightError):
    """Somebody asked a job to stop."""


def disk_full(place: Path | str) -> StorageError:
    return StorageError(
        f"The disk that holds {place} is full. Free some space and try again; "
        "finished work is kept."
    )


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Turn the system's refusal to write under `place` into a `StorageError`."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise disk_full(place) from error
        raise StorageError(
            f"Cannot write to {place}: {error.strerror or error}. "
            "Check the path and its permissions."
        ) from error
