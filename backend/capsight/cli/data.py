"""The commands that bring data in and take it out."""

from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import (
    HomeOption,
    JsonFlag,
    ProjectName,
    open_home,
    out,
    print_json,
    progress_bars,
)
from capsight.core.errors import InputError
from capsight.core.words import Split

if TYPE_CHECKING:
    from capsight.services.importing import ImportReport
    from capsight.services.info import ProjectInfo

EXAMPLES = 3
"""How many of the things that a note is about are printed. `--json` gives them all."""


class ExportFormat(StrEnum):
    COCO = "coco"


def import_(
    project: ProjectName,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="Images, folders, and COCO box or caption files."),
    ],
    split: Annotated[
        Split | None,
        typer.Option(
            case_sensitive=False,
            help="The split for these images. Test images are only scored.",
            show_default="train for new images; known ones stay",
        ),
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,C", help="Add these labels, and import only their boxes."),
    ] = None,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Add images, captions and boxes to a project, which is made if it is new."""
    from capsight.services.importing import import_paths

    with progress_bars() as progress:
        report = import_paths(
            open_home(home), project, paths, split=split, labels=_names(labels), progress=progress
        )
    if as_json:
        print_json(asdict(report))
    else:
        _print_import(report)
    if report.refused:
        raise InputError("\n".join([*report.refused, "The other paths were imported."]))


def info(project: ProjectName, as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """Show what a project holds."""
    from capsight.services.info import project_info

    found = project_info(open_home(home), project)
    if as_json:
        print_json(asdict(found))
    else:
        _print_info(found)


def export(
    project: ProjectName,
    folder: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")],
    kind: Annotated[
        ExportFormat, typer.Option("--format", case_sensitive=False, help="The files' format.")
    ] = ExportFormat.COCO,
    labels: Annotated[
        list[str] | None, typer.Option(metavar="A,B,C", help="Export only these labels.")
    ] = None,
    incomplete: Annotated[
        bool, typer.Option("--incomplete", help="Also export images that are not fully boxed.")
    ] = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Write the gold images, with their captions and their boxes as people decided them."""
    from capsight.services.exporting import export_coco

    write = {ExportFormat.COCO: export_coco}[kind]
    with progress_bars() as progress:
        report = write(
            open_home(home),
            project,
            folder,
            labels=_names(labels),
            incomplete=incomplete,
            progress=progress,
        )
    if as_json:
        print_json(asdict(report))
        return
    out.print(
        f"Exported {_contents(report.images, report.captions, report.boxes)} to {report.folder}"
    )
    for name in report.files:
        out.print(f"  {name}")
    partly, never = report.left_out_partly_boxed, report.left_out_never_boxed
    if partly or never:
        out.print(
            f"Left out {_count(partly + never, 'image')} ({partly:,} partly boxed, {never:,} never "
            "boxed), as other trainers would learn unboxed objects as background. "
            "--incomplete includes them."
        )
    _print_note("Left out labels that nobody has looked for", report.unused_labels)


def relink(
    project: ProjectName,
    old: Annotated[Path, typer.Argument(metavar="OLD", help="Where the folder was.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="Where it is now.")],
    home: HomeOption = None,
) -> None:
    """Follow a folder that was moved or renamed."""
    from capsight.services.importing import relink_folder

    with progress_bars() as progress:
        report = relink_folder(open_home(home), project, old, new, progress=progress)
    out.print(f"Relinked {_count(report.images, 'image')} and {_count(report.files, 'file')}.")
    _print_note("Images that differ in the new folder. Check any boxes on them", report.changed)
    _print_note("Images that the new folder lacks, which keep their old path", report.left)


def remove(
    project: ProjectName,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Imported images, folders or files.")
    ],
    home: HomeOption = None,
) -> None:
    """Undo an import. Your files stay on the disk, and no decision is dropped."""
    from capsight.services.importing import remove_paths

    report = remove_paths(open_home(home), project, paths)
    out.print(
        f"Removed {_count(report.images, 'image')} and {_count(len(report.files), 'file')} "
        f"of captions or boxes from {project}."
    )
    _print_note("Removed labels that nothing uses any more", report.labels)


def _names(options: Sequence[str] | None) -> list[str] | None:
    return None if options is None else ",".join(options).split(",")


def _print_import(report: "ImportReport") -> None:
    images = {
        "added": report.images_added,
        "changed": report.images_changed,
        "already there": report.images_unchanged,
        "moved from the other split": report.images_moved,
    }
    if counts := [f"{count:,} {what}" for what, count in images.items() if count]:
        out.print(f"Images: {', '.join(counts)}")
    for file in report.files:
        state = "" if file.changed else " (unchanged)"
        out.print(
            f"{Path(file.path).name}: {_contents(file.images, file.captions, file.boxes)}{state}"
        )
        for note in file.notes:
            _print_note(note.message, note.about, note.count, indent="  ")
    if report.labels_added:
        out.print(f"Labels added ({len(report.labels_added):,}): {_some(report.labels_added, 10)}")
    for note in report.notes:
        _print_note(note.message, note.about, note.count)


def _print_info(found: "ProjectInfo") -> None:
    from rich.table import Table

    table = Table(found.name, box=None, pad_edge=False)
    for heading in ("images", "captioned", "captions", "gold images", "boxes"):
        table.add_column(heading, justify="right")
    for name, part in (*found.splits.items(), ("all", found)):
        counts = (part.images, part.captioned_images, part.captions, part.gold_images, part.boxes)
        table.add_row(name, *(f"{count:,}" for count in counts))
    out.print(table)
    labels = ", ".join(f"{name} ({count:,})" for name, count in found.boxes_per_label.items())
    out.print(f"\nLabels, with their boxes: {labels or 'none'}")
    out.print(f"Decisions: {found.decisions:,}")
    current = f", current: {found.current_round}" if found.current_round else ""
    score = "" if found.map50 is None else f" (mAP50 {found.map50:.1f})"
    out.print(f"Rounds: {found.rounds:,}{current}{score}")
    out.print("Imported from:")
    for path in (*found.folders, *found.files):
        missing = " (missing: see `capsight relink`)" if path in found.missing_folders else ""
        out.print(f"  {path}{missing}")
    _print_note("Images whose boxes are unused, since their pixels changed", found.changed_images)
    if not found.gold_images:
        out.print("Training needs gold images. Import a COCO box file for some of the images.")


def _print_note(message: str, about: Sequence[str], count: int = 0, indent: str = "") -> None:
    if about:
        out.print(f"{indent}{message} ({count or len(about):,}):")
        for subject in about[:EXAMPLES]:
            out.print(f"{indent}  {subject}")
        if len(about) > EXAMPLES:
            out.print(f"{indent}  and {len(about) - EXAMPLES:,} more")


def _contents(images: int, captions: int, boxes: int) -> str:
    parts = [_count(images, "image")]
    parts += [_count(captions, "caption")] if captions else []
    parts += [_count(boxes, "box", "boxes")] if boxes else []
    return ", ".join(parts)


def _count(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")
