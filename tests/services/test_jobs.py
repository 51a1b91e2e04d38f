from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from capsight.core.words import JobState
from capsight.db.tables import Job
from capsight.db.tables.base import now
from capsight.services import jobs
from tests.seeding import seed_project, seed_round


@pytest.fixture
def toys(home):
    return seed_project(home)


@pytest.fixture
def job(home, toys):
    return jobs.start_job(home, "toys").id


def fall_silent(home):
    with home.db.write() as session:
        session.execute(update(Job).values(heartbeat_at=now() - 2 * jobs.SILENCE))


def test_one_of_many_workers_gets_the_job(home, job):
    with ThreadPoolExecutor(6) as pool:
        claims = list(pool.map(lambda name: jobs.claim(home, name), "abcdef"))
    assert [held.job_id for held in claims if held] == [job]
    assert jobs.start_job(home, "toys").id == job


def test_a_job_can_be_claimed_by_its_id(home, job):
    seed_project(home, "other")
    second = jobs.start_job(home, "other").id
    assert jobs.claim(home, "a", second).project_name == "other"
    assert jobs.claim(home, "b", second) is None


def test_a_silent_worker_loses_its_job_and_its_say(home, job):
    first = jobs.claim(home, "a")
    fall_silent(home)
    second = jobs.claim(home, "b")
    assert jobs.heartbeat(home, second, "Fitting", 1, 9)
    assert not jobs.heartbeat(home, first, "Late", 5, 9)
    jobs.finish(home, first, JobState.FAILED, "late")
    shown = jobs.get_job(home, "toys", job)
    assert (shown.state, shown.stage, shown.error) == (JobState.RUNNING, "Fitting", None)


def test_a_job_that_keeps_killing_workers_fails(home, job):
    for _ in range(jobs.MOST_ATTEMPTS):
        assert jobs.claim(home, "a")
        fall_silent(home)
    assert jobs.claim(home, "a") is None
    assert "died 3 times" in jobs.get_job(home, "toys", job).error


def test_stopping_on_purpose_uses_no_attempt(home, job):
    for _ in range(2 * jobs.MOST_ATTEMPTS):
        assert jobs.claim(home, "a").attempt == 1
        jobs.take_back(home, "a", counts=False)


@pytest.mark.parametrize(("made_round", "state"), [(False, "cancelled"), (True, "done")])
def test_a_cancelled_job_is_not_tried_again(home, toys, job, made_round, state):
    jobs.claim(home, "a")
    jobs.cancel_job(home, "toys", job)
    if made_round:
        seed_round(home, toys, job_id=job)
    jobs.take_back(home, "a", counts=True)
    assert jobs.get_job(home, "toys", job).state == state
