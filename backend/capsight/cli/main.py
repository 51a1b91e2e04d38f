"""The `capsight` command. Commands import what they need when they run, so that help is quick."""

import io
import os
import sys
from typing import Annotated

import typer

from capsight.cli import (
    data,
    demo,
    doctor,
    keeping,
    labels,
    learning,
    rounds,
    serve,
    user_secrets,
    users,
    worker,
)
from capsight.cli.console import err, out
from capsight.core.errors import CapsightError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command("import")(data.import_)
app.command()(data.info)
app.command()(labels.labels)
app.command()(learning.train)
app.command()(learning.evaluate)
app.command()(rounds.rounds)
app.command()(learning.predict)
app.command()(data.export)
app.command()(serve.serve)
app.command()(worker.worker)
app.command()(doctor.doctor)
users.app.add_typer(user_secrets.app)
app.add_typer(users.app, name="user")
app.command()(data.relink)
app.command()(data.remove)
app.command()(keeping.backup)
app.command()(keeping.restore)
app.command()(keeping.prune)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        out.print(version("capsight"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    """Train an object detector from captions and a few boxes, and settle where they disagree."""


def main() -> None:
    # By default torch's idle threads spin for long, which slows training several times over when
    # a browser wants the same cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="capsight")
    except CapsightError as error:
        err.print(f"Error: {error}", *getattr(error, "__notes__", ()), style="red")
        sys.exit(1)
    except SystemExit as stop:
        if stop.code == 130:  # Typer's answer to Ctrl-C
            err.print("Stopped. Run the same command again to go on from here.")
        raise
