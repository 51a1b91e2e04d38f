"""The commands that back a home up, restore it and prune it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import HomeOption, JsonFlag, open_home, out, print_json, progress_bars
from capsight.cli.data import _count

if TYPE_CHECKING:
    from capsight.services.keeping.archive import ImageFolder
    from capsight.services.keeping.restoring import BackupSummary

_LEFTOVERS = {
    "features": "features of other projections and images",
    "checkpoints": "checkpoints",
    "crops": "vectors of crops that were long unused",
    "thumbnails": "thumbnails of removed images",
    "grids": "grids",
    "attempts": "what stopped attempts left",
}


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A new file, or a folder for a dated one.")
    ],
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Write the database, the rounds and the uploads into one file. People can go on working."""
    from capsight.services.keeping.backing_up import back_up

    with progress_bars() as progress:
        report = back_up(open_home(home), file, progress)
    if as_json:
        print_json(report.model_dump(mode="json"))
        return
    out.print(f"Backed up {_names(report.projects)} to {report.file} ({_size(report.bytes)}).")
    _print_folders(report.image_folders)
    _print_list("Links and special files in the home, which it does not hold", report.left_out)
    _print_list("Rounds' folders that the home lacks", report.rounds_without_files)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `capsight backup` wrote.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only verify the file, and restore nothing.")
    ] = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Restore a backup into an empty home, and into CAPSIGHT_DATABASE_URL if that is set."""
    from capsight.services.keeping import restoring

    with progress_bars() as progress:
        report = (
            restoring.check_backup(file, progress)
            if check
            else restoring.restore(file, home, progress=progress)
        )
    if as_json:
        print_json(report.model_dump(mode="json"))
    elif not isinstance(report, restoring.RestoreReport):
        out.print(f"{file} is whole. It holds {_described(report)}.")
        _print_folders(report.image_folders)
    else:
        out.print(f"Restored {_described(report)}.")
        out.print(f"Home: {report.home}\nDatabase: {report.database}")
        _print_list(
            "Image folders that are missing here. Put each back, or run this on the new home, "
            "with its new place for NEW",
            [f"{one.relink}  # {_count(one.images, 'image')}" for one in report.missing_folders],
        )
        _print_list(
            "Folders of pretrained models that are missing here. Put each back, or link it there",
            [f"{one.path} ({one.project})" for one in report.missing_models],
        )


def prune(
    project: Annotated[
        str | None,
        typer.Argument(metavar="[PROJECT]", help="Prune only this project's rounds."),
    ] = None,
    keep: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            envvar="CAPSIGHT_KEEP_ROUNDS",
            help="Prune all rounds but the newest N, the current one and the best.",
            show_default="keep every round",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go, and delete nothing.")
    ] = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """Delete caches that nothing needs and, with --keep, the models of old rounds."""
    from capsight.services.keeping import pruning

    with progress_bars() as progress:
        report = pruning.prune(open_home(home), keep, project, dry_run=dry_run, progress=progress)
    if as_json:
        print_json(report.model_dump(mode="json"))
        return
    lines = [
        f"round {one.number} of {one.project}: {_size(one.bytes)} and {_count(one.rows, 'row')}"
        for one in report.rounds
    ]
    lines += [
        f"{_LEFTOVERS[kind]}: {_size(freed.bytes)} in {_count(freed.files, 'file')}"
        for kind, freed in report.leftovers.items()
    ]
    _print_list(f"{'Would free' if dry_run else 'Freed'} {_size(report.bytes)}", lines)
    if not lines:
        out.print("Nothing to prune.")
    for note in report.notes:
        out.print(note)
    if keep is None:
        out.print("Every round is kept. To prune old ones, give --keep N.")


def _described(backup: "BackupSummary") -> str:
    return f"{_names(backup.projects)} as of {backup.created_at.astimezone():%Y-%m-%d %H:%M %Z}"


def _print_folders(folders: list["ImageFolder"]) -> None:
    _print_list(
        "Image folders outside the home, which need a backup of their own",
        [f"{one.path} ({one.project}, {_count(one.images, 'image')})" for one in folders],
    )


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        out.print("\n  ".join([f"{heading}:", *lines]))


def _names(projects: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in projects)


def _size(count: int) -> str:
    from rich.filesize import decimal

    return decimal(count)
