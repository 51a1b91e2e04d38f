import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from capsight.core.words import JobState
from capsight.db.tables import Job
from capsight.services import jobs
from capsight_workers.supervisor import LocalRunner
from capsight_workers.training import run_job
from tests.seeding import seed_project
from tests.workers.fakes import eventually, worker_is_alive

SLOW = "tests.workers.fakes:until_released"
NO_CHORES = "tests.workers.fakes:NO_CHORES"


@pytest.fixture
def job(home, monkeypatch):
    """Gives the state of a job that has just been queued."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    seed_project(home)
    number = jobs.start_job(home, "toys").id
    return lambda: jobs.get_job(home, "toys", number)


def attempts(home, job):
    with home.db.read() as session:
        return session.get(Job, job().id).attempts


@pytest.mark.parametrize(
    ("trainer", "error"),
    [
        ("without_gold", "toys has no gold images."),
        ("buggy", "Training failed (ZeroDivisionError: division by zero)"),
        ("not_installed", "Training failed (AttributeError"),
    ],
)
def test_a_failure_is_recorded_with_its_reason(home, job, trainer, error):
    run_job(home, jobs.claim(home, "here"), f"tests.workers.fakes:{trainer}")
    assert job().state is JobState.FAILED
    assert job().error.startswith(error)


def test_a_job_is_cancelled_and_the_same_process_runs_the_next(home, job):
    with LocalRunner(home, SLOW, NO_CHORES):
        process = eventually(lambda: job().stage)
        assert (job().done, job().total) == (1, 2)
        if hasattr(os, "getpriority"):
            assert os.getpriority(os.PRIO_PROCESS, int(process)) >= 10
        jobs.cancel_job(home, "toys", job().id)
        eventually(lambda: job().state is JobState.CANCELLED)
        second = jobs.start_job(home, "toys").id
        assert eventually(lambda: jobs.get_job(home, "toys", second).stage) == process
        (home.path / "release").touch()
        eventually(lambda: jobs.get_job(home, "toys", second).state is JobState.DONE)
    assert not worker_is_alive(home)


def test_a_dead_worker_is_replaced_and_a_stopped_one_hands_its_job_back(home, job):
    with LocalRunner(home, SLOW, NO_CHORES):
        first = eventually(lambda: job().stage)
        os.kill(int(first), signal.SIGTERM)
        eventually(lambda: job().stage not in ("", first))
        assert attempts(home, job) == 2
    assert (job().state, attempts(home, job)) == (JobState.QUEUED, 1)


def test_the_worker_dies_with_its_parent_and_the_next_one_resumes(home, job):
    script = (
        "from capsight.services.home import Home\n"
        "from capsight_workers.supervisor import LocalRunner\n"
        f"with LocalRunner(Home(), {SLOW!r}, {NO_CHORES!r}): input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as parent:
        eventually(lambda: job().stage)
        parent.kill()
    eventually(lambda: not worker_is_alive(home))
    assert job().state is JobState.RUNNING
    (home.path / "release").touch()
    with LocalRunner(home, SLOW, NO_CHORES):
        eventually(lambda: job().state is JobState.DONE)
