"""What every command shares: options, output and progress bars.

Results go to standard output; progress and errors go to standard error.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from capsight.core.progress import Progress

if TYPE_CHECKING:
    from capsight.services.home import Home

# Markup is off, so that brackets and colons in users' names stay text.
out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)

ProjectName = Annotated[str, typer.Argument(metavar="PROJECT", help="The project's name.")]
HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        envvar="CAPSIGHT_HOME",
        help="The folder for the database, models and caches.",
        show_default="the platform's data folder",
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def open_home(path: Path | None) -> "Home":
    from capsight.services.home import Home

    return Home(path)


def print_json(result: object) -> None:
    print(json.dumps(result, default=str, allow_nan=False))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage on a terminal; elsewhere a line for each quarter of a stage."""
    from rich import progress as rich

    if not err.is_terminal:
        quarters: dict[str, int] = {}

        def print_line(stage: str, done: int, total: int) -> None:
            quarter = 4 * done // max(total, 1)
            if quarters.get(stage) != quarter:
                quarters[stage] = quarter
                err.print(f"{stage}: {done:,} of {total:,}")

        yield print_line
        return

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with rich.Progress(*columns, console=err, refresh_per_second=4) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def move_bar(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total, completed=done)
            bars.update(tasks[stage], completed=done, total=total)

        yield move_bar
