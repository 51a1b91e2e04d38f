"""The command that lists rounds and goes back to one."""

from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import HomeOption, JsonFlag, ProjectName, open_home, out, print_json

if TYPE_CHECKING:
    from capsight.services.history.views import RoundEntry


def rounds(
    project: ProjectName,
    use: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=2**31 - 1, help="Make round N the current one."),
    ] = None,
    as_json: JsonFlag = False,
    home: HomeOption = None,
) -> None:
    """List the rounds with their scores, or go back to one."""
    from rich.table import Table

    from capsight.services.history.listing import list_history, use_round

    opened = open_home(home)
    listed = list_history(opened, project) if use is None else use_round(opened, project, use)
    if as_json:
        current = next((one.number for one in listed if one.current), None)
        print_json({"current": current, "rounds": [one.model_dump(mode="json") for one in listed]})
        return
    if not listed:
        out.print(f'"{project}" has no round yet. Run `capsight train` on it first.')
        return
    table = Table("round", "from", "decisions", "mAP50", "change (95% interval)", "", box=None)
    for one in listed:
        score = "too few" if one.map50 is None else f"{one.map50:.1f}"
        state = "current" if one.current else "held back" if one.held_back else ""
        state = "pruned" if one.pruned else state
        origin = str(one.parent or "scratch")
        table.add_row(str(one.number), origin, f"{one.decisions:,}", score, _change(one), state)
    out.print(table)
    for one in listed:
        if one.held_back and not (one.current or one.pruned):
            out.print(f"Round {one.number} was held back. {one.held_back}")


def _change(entry: "RoundEntry") -> str:
    if entry.change is None:
        return ""
    span = " ({:+.1f} to {:+.1f})".format(*entry.change_interval) if entry.change_interval else ""
    return f"{entry.change:+.1f}{span}"
