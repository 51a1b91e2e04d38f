"""The local worker's process: `python -m capsight_workers.local NAME TRAINER CHORES`."""

import sys
import time

from filelock import FileLock

from capsight.core.errors import CapsightError, writing_to
from capsight.services import jobs
from capsight.services.home import Home
from capsight.services.lifelines import lifeline
from capsight.services.logs import start_logging
from capsight.services.workforce import Place
from capsight_workers.children import from_parent
from capsight_workers.presence import present
from capsight_workers.priority import step_back
from capsight_workers.shift import Shift
from capsight_workers.supervisor import LOCAL

POLL_SECONDS = 0.25


def work(home: Home, name: str, trainer: str, chores: str) -> None:
    """Run jobs for ever. A second server's worker waits until the first one's has gone."""
    lock = FileLock(home.path / "worker.lock")
    with writing_to(home.path):
        lock.acquire(poll_interval=POLL_SECONDS)
    # The lock was free, so any job that a local worker still holds has lost its process.
    jobs.take_back(home, LOCAL, counts=True)
    with lifeline(name=name), present(home, name, [Place(name, "local")]):
        shift = Shift(home, name, trainer, chores)
        step_back()  # After the imports, so that a busy machine does not delay the start.
        while True:
            if not shift.work():
                time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    from_parent()
    try:
        start_logging()
        work(Home(), *sys.argv[1:4])
    except CapsightError as error:
        sys.exit(str(error))
