"""`capsight worker`."""

import socket
from typing import Annotated

import typer

from capsight.cli.console import HomeOption, err, open_home, out
from capsight.core.errors import NotFoundError


def worker(
    check: Annotated[
        bool,
        typer.Option("--check", help="Start nothing. Succeed if a worker is alive on this host."),
    ] = False,
    home: HomeOption = None,
) -> None:
    """Run a server's jobs, on this machine's GPUs or its CPU."""
    from capsight.services import workforce

    opened = open_home(home)
    if fault := workforce.home_fault(opened):
        raise fault
    if check:
        here = [one for one in workforce.workers(opened) if one.host == socket.gethostname()]
        if not here:
            raise NotFoundError("No worker is alive on this host. Start `capsight worker`.")
        out.print(f"Alive: {', '.join(one.device for one in here)}")
        return

    import signal
    import threading
    from contextlib import suppress

    from capsight.services.logs import start_logging
    from capsight_workers.supervisor import LocalRunner

    start_logging()
    for folder in workforce.unreadable_folders(opened):
        err.print(f"Cannot read the images in {folder}. Mount it at that very path.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), LocalRunner(opened):
        threading.Event().wait()
