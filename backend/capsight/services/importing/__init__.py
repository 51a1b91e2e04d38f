"""Bringing images, captions and boxes into a project, and moving or removing them."""

from capsight.services.importing.relinking import RelinkReport, relink_folder
from capsight.services.importing.removing import RemoveReport, remove_paths
from capsight.services.importing.report import FileReport, ImportReport, Note
from capsight.services.importing.run import import_paths

__all__ = [
    "FileReport",
    "ImportReport",
    "Note",
    "RelinkReport",
    "RemoveReport",
    "import_paths",
    "relink_folder",
    "remove_paths",
]
