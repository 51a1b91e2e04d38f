"""What an import tells the user."""

from dataclasses import dataclass, field

from capsight.formats.listing import Notes


@dataclass(frozen=True)
class Note:
    message: str
    count: int
    about: list[str]
    """The files or images that it concerns, each once."""


def listed_notes(notes: Notes) -> list[Note]:
    return [
        Note(message, len(about), list(dict.fromkeys(about)))
        for message, about in notes.about.items()
    ]


@dataclass(frozen=True)
class FileReport:
    """What the project now holds from one file of captions or boxes."""

    path: str
    changed: bool
    images: int
    captions: int
    boxes: int
    notes: list[Note]


@dataclass(frozen=True)
class ImportReport:
    project: str
    images_added: int = 0
    images_changed: int = 0
    images_unchanged: int = 0
    images_moved: int = 0
    """From the other split."""
    labels_added: list[str] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Why each path that was asked for by name gave nothing. The other paths were imported."""
