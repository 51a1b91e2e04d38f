"""What a file of boxes or captions says, whatever its format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from capsight.core.boxes import Box
from capsight.core.errors import InputError

DECIMALS = 6
"""Corners are rounded to this many places, so that adding a width and taking it off is exact."""


class UnknownFormatError(InputError):
    """A file is of a kind that Capsight does not read."""


@dataclass(frozen=True)
class ListedBox:
    label: str
    box: Box
    crowd: bool = False
    score: float | None = None
    """A detection's confidence. A person's box has none."""


@dataclass(frozen=True)
class ListedImage:
    file_name: str
    width: int
    height: int
    """Width and height as the file declares them, or 0."""
    boxes: Sequence[ListedBox] = ()
    captions: Sequence[str] = ()
    unfinished: frozenset[str] = frozenset()
    """Labels of which some objects may have no box here."""


class Notes:
    """What was skipped or corrected, as messages with the things that each is about."""

    def __init__(self) -> None:
        self.about: dict[str, list[str]] = defaultdict(list)

    def add(self, message: str, subject: object) -> None:
        self.about[message].append(str(subject))


@dataclass(frozen=True)
class Listing:
    images: Sequence[ListedImage]
    labels: Sequence[str]
    """What the file's author looked for in every listed image. A file of captions has none."""
    notes: Notes = field(default_factory=Notes)
