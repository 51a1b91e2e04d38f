"""The command that lists and changes a project's labels."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import HomeOption, JsonFlag, ProjectName, open_home, out, print_json
from capsight.core.errors import InputError

if TYPE_CHECKING:
    from capsight.services.home import Home
    from capsight.services.labels.views import LabelList


class Action(StrEnum):
    LIST = "list"
    ADD = "add"
    RENAME = "rename"
    MERGE = "merge"
    UNMERGE = "unmerge"
    REMOVE = "remove"


TAKES = {
    Action.ADD: " NAME...",
    Action.RENAME: " OLD NEW",
    Action.MERGE: " NAME INTO",
    Action.UNMERGE: " NAME",
    Action.REMOVE: " NAME",
}


def labels(
    project: ProjectName,
    action: Annotated[
        Action,
        typer.Argument(
            metavar="ACTION", help=" | ".join(f"{one}{TAKES.get(one, '')}" for one in Action)
        ),
    ] = Action.LIST,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Quote a name that has spaces.")
    ] = None,
    synonyms: Annotated[
        bool, typer.Option("--synonyms", help="For merge: the two were names for one thing.")
    ] = False,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """List, add, rename, merge or remove labels."""
    from capsight.services.labels.tallies import list_labels

    if synonyms and action is not Action.MERGE:
        raise InputError("--synonyms goes only with merge.")
    opened = open_home(home)
    done = _change(opened, project, action, names or [], synonyms)
    if as_json:
        print_json(list_labels(opened, project).model_dump())
    elif done:
        out.print(done)
    else:
        _print_labels(project, list_labels(opened, project))


def _change(home: "Home", project: str, action: Action, names: list[str], synonyms: bool) -> str:
    """Says what was done."""
    from capsight.services.labels import editing

    match action, names:
        case Action.LIST, []:
            return ""
        case Action.ADD, [_, *_]:
            added = editing.add_labels(home, project, names)
            return f"Added: {', '.join(label.name for label in added)}"
        case Action.RENAME, [old, new]:
            return f'Renamed "{old}" to "{editing.rename_label(home, project, old, new).name}".'
        case Action.MERGE, [name, into]:
            return _merge(home, project, name, into, synonyms)
        case Action.UNMERGE, [name]:
            return f'"{editing.unmerge_label(home, project, name).name}" is its own label again.'
        case Action.REMOVE, [name]:
            return f'Removed "{editing.remove_label(home, project, name).name}".'
    raise InputError(
        f"Write it as: capsight labels {project} {action}{TAKES.get(action, '')}\n"
        "Quote a name that has spaces."
    )


def _merge(home: "Home", project: str, name: str, into: str, synonyms: bool) -> str:
    from capsight.services.labels import editing

    preview = editing.preview_merge(home, project, name, into)
    kept = editing.merge_labels(home, project, name, into, synonyms=synonyms)
    outcome = preview.synonyms if synonyms else preview.different
    done = (
        f'Merged "{name}" into "{kept.name}". '
        f"Boxes: {outcome.boxes:,}. Images complete for it: {outcome.complete_images:,}."
    )
    if lost := preview.synonyms.complete_images - outcome.complete_images:
        done += (
            f"\nImages checked for only one of the two, and so not complete: {lost:,}. If the two "
            "were names for one thing, unmerge them and merge again with --synonyms."
        )
    return done


def _print_labels(project: str, listed: "LabelList") -> None:
    from rich.table import Table
    from rich.text import Text

    if not listed.labels:
        out.print(f"No labels yet. Add some with: capsight labels {project} add NAME...")
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("label", overflow="fold")
    for heading in ("boxes", "images", "complete images"):
        table.add_column(heading, justify="right")
    table.add_column("merged into it", overflow="fold")
    for label in listed.labels:
        counts = (f"{count:,}" for count in (label.boxes, label.images, label.complete_images))
        table.add_row(Text(label.name), *counts, Text(", ".join(m.name for m in label.merged)))
    out.print(table)
