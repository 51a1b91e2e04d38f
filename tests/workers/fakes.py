"""Stand-ins for training, which worker processes import by name, and ways to watch them."""

import os
import time

from filelock import FileLock, Timeout

from capsight.core.errors import InputError
from capsight.db.tables import Tuning
from capsight.services.claims import conclude
from capsight.services.projects import find_project

NO_CHORES = ()
ENDLESS_CHORES = (lambda home, progress: True,)


def until_released(home, project_name, *, job_id, progress):
    """Reports its process id as its stage, until a file called `release` appears in the home."""
    while not (home.path / "release").exists():
        progress(str(os.getpid()), 1, 2)
        time.sleep(0.05)


def storing(home, project_name, *, job_id, progress):
    """Once released, it stores a result as a real body does."""
    until_released(home, project_name, job_id=job_id, progress=progress)
    with home.db.write() as session:
        conclude(session)
        session.add(Tuning(project_id=find_project(session, project_name).id, result={}))


def without_gold(home, project_name, *, job_id, progress):
    raise InputError(f"{project_name} has no gold images.")


def buggy(home, project_name, *, job_id, progress):
    raise ZeroDivisionError("division by zero")


def eventually(look, seconds=120):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (value := look()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.05)
    return value


def worker_is_alive(home):
    try:
        with FileLock(home.path / "worker.lock", blocking=False):
            return False
    except Timeout:
        return True
