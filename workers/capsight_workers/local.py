"""The local worker's process: `python -m capsight_workers.local HOME NAME TRAINER CHORES`.

Its standard input is a pipe that the server holds open and never writes to. However the server
ends, the system closes the pipe, and the worker ends with it.
"""

import os
import pkgutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from capsight.core.errors import CapsightError, writing_to
from capsight.services import jobs
from capsight.services.home import Home
from capsight.services.lifelines import lifeline
from capsight.services.logs import start_logging
from capsight.services.workforce import Place
from capsight_workers.chores import Chores
from capsight_workers.presence import present
from capsight_workers.priority import step_back
from capsight_workers.supervisor import LOCAL
from capsight_workers.training import run_job

POLL_SECONDS = 0.25


def work(home: Home, name: str, trainer: str, chores_name: str) -> None:
    """Run jobs for ever. A second server's worker waits until the first one's has gone."""
    lock = FileLock(home.path / "worker.lock")
    with writing_to(home.path):
        lock.acquire(poll_interval=POLL_SECONDS)
    # The lock was free, so any job that a local worker still holds has lost its process.
    jobs.take_back(home, LOCAL, counts=True)
    with lifeline() as life, present(home, life, [Place(life, "local")]):
        _take_jobs(home, name, trainer, chores_name)


def _take_jobs(home: Home, name: str, trainer: str, chores_name: str) -> None:
    chores = None
    with suppress(Exception):  # If training cannot be imported, the first job says why.
        pkgutil.resolve_name(trainer)
        chores = Chores(home, chores_name)
    step_back()
    while True:
        if held := jobs.claim(home, name):
            run_job(home, held, trainer)
        elif not (chores and chores.do_one()):
            time.sleep(POLL_SECONDS)


def _end_with_parent() -> None:
    # On Windows, a pending read of standard input itself would block the loading of libraries.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    _end_with_parent()
    try:
        start_logging()
        work(Home(Path(sys.argv[1])), *sys.argv[2:5])
    except CapsightError as error:
        sys.exit(str(error))
