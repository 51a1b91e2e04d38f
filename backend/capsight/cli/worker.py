"""`capsight worker`."""

import signal
import socket
from contextlib import suppress
from typing import Annotated

import typer

from capsight.cli.console import HomeOption, err, open_home, out
from capsight.core.errors import InputError, NotFoundError


def worker(
    cpu: Annotated[bool, typer.Option("--cpu", help="Leave the GPUs alone.")] = False,
    check: Annotated[
        bool,
        typer.Option("--check", help="Start nothing. Succeed if a worker is alive on this host."),
    ] = False,
    home: HomeOption = None,
) -> None:
    """Run a server's jobs, on this machine's GPUs or its CPU."""
    from capsight.services import workforce
    from capsight.services.home import Environment

    environment = Environment()
    if not environment.broker_url:
        raise InputError(
            "Set CAPSIGHT_BROKER_URL to a Redis server, here and for `capsight serve`. Without it "
            "the server runs jobs itself, and needs no worker."
        )
    workforce.check_before_opening(
        (home or environment.home).expanduser(), environment.database_url
    )
    opened = open_home(home)
    if fault := workforce.home_fault(opened):
        raise fault
    if check:
        here = [one for one in workforce.workers(opened) if one.host == socket.gethostname()]
        if not here:
            raise NotFoundError("No worker is alive on this host. Start `capsight worker`.")
        out.print(f"Alive: {', '.join(one.device for one in here)}")
        return

    from capsight.services.logs import start_logging
    from capsight_workers.gpus import visible_gpus
    from capsight_workers.worker import run_worker

    def started(places: list[workforce.Place]) -> None:
        for folder in workforce.unreadable_folders(opened):
            err.print(f"Cannot read the images in {folder}. Mount it at that very path.")
        out.print(f"Working on: {', '.join(place.device for place in places)}. Ctrl-C stops it.")

    start_logging()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        run_worker(opened, environment.broker_url, [] if cpu else visible_gpus(), started)
