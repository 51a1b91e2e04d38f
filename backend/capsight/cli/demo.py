"""`capsight demo`."""

import signal
import subprocess
import sys
from typing import Annotated

import typer

from capsight.cli.console import HomeOption, err, open_home, progress_bars
from capsight.cli.serve import DEFAULT_HOST, DEFAULT_PORT, NoBrowserFlag, PortOption, run_server


def demo(
    coco: Annotated[
        bool, typer.Option("--coco", help="Download photographs from COCO val2017 instead.")
    ] = False,
    port: PortOption = DEFAULT_PORT,
    no_browser: NoBrowserFlag = False,
    home: HomeOption = None,
) -> None:
    """Make a sample project, train it, and open the app on it."""
    from capsight.api.server import listen
    from capsight.api.site import Site
    from capsight.services.sample import prepare_sample

    listen(Site(DEFAULT_HOST, port)).close()  # A port in use should not come up after training.
    opened = open_home(home)
    with progress_bars() as progress:
        sample = prepare_sample(opened, coco=coco, progress=progress)
    if not sample.trained:
        err.print(f'Training the project "{sample.project}". This happens once.')
        # In a process of its own, so that the web process never loads torch.
        command = [sys.executable, "-P", "-m", "capsight", "train", sample.project]
        with subprocess.Popen([*command, "--home", str(opened.path)]) as training:
            signal.signal(signal.SIGTERM, lambda *_: training.terminate())
            try:
                status = training.wait()
            except KeyboardInterrupt:  # A terminal's Ctrl-C reaches the child too; others do not.
                training.terminate()
                raise
        if status:
            raise typer.Exit(1)
    run_server(opened, port=port, open_browser=not no_browser, project=sample.project)
