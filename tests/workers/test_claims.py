"""What must hold however late, lost or cut off a worker is."""

import shutil
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from capsight.core.errors import CancelledError, ConflictError, UnavailableError
from capsight.core.words import JobKind, JobState
from capsight.db.tables import Folder, Job, Round, RoundImage, WorkLease
from capsight.db.tables.base import now
from capsight.db.tables.rounds import UNFINISHED
from capsight.services import clock, jobs, workforce
from capsight.services.claims import working_under
from capsight.services.lifelines import lifeline
from capsight.services.rounds import publishing
from capsight_workers import shift
from capsight_workers.training import run_job
from tests.seeding import seed_project

BLANK = {"settings": {}, "last_decision_id": 0, "label_ids": [], "scores": {}, "report": {}}


@pytest.fixture
def toys(home):
    return seed_project(home)


@pytest.fixture
def shift_of(home):
    """Makes workers, as under a broker, whose jobs end at once."""
    (home.path / "release").touch()
    trainer = "tests.workers.fakes:until_released"
    return lambda name, chores="tests.workers.fakes:NO_CHORES": shift.Shift(
        home, name, trainer, chores, print
    )


def rounds(home):
    with home.db.read() as session:
        return dict(session.execute(select(Round.folder, Round.number)).all())


@pytest.mark.both_stores
def test_a_worker_that_lost_its_job_neither_publishes_nor_disturbs_its_successor(
    home, toys, monkeypatch
):
    job = jobs.start_job(home, "toys").id
    first = jobs.claim(home, "first")
    rows = {RoundImage: [{"image_id": 1, "share": "TRAIN"}]}

    def publish(held):
        with working_under(held):
            made = Round(project_id=toys.id, job_id=job, folder=held.worker, **BLANK)
            publishing.publish(home, made, rows, {})

    with monkeypatch.context() as patch:  # It loses the job between its rows and its last write.
        patch.setattr(publishing, "_write_rows", lambda *_: jobs.take_back(home, "f", counts=True))
        with pytest.raises(CancelledError):
            publish(first)
    assert rounds(home) == {"made-up": 1}

    def interlude(*_):
        with pytest.raises(CancelledError):
            publish(first)
        assert rounds(home)["second"] == UNFINISHED

    monkeypatch.setattr(publishing, "_write_rows", interlude)
    publish(jobs.claim(home, "second"))
    assert rounds(home) == {"made-up": 1, "second": 2}
    assert jobs.get_job(home, "toys", job).state is JobState.DONE


def test_a_round_keeps_its_files_when_the_answer_to_its_commit_is_lost(trained_home, monkeypatch):
    def unanswered(*arguments):
        publishing.publish(*arguments)
        raise UnavailableError("The connection broke.")

    monkeypatch.setattr("capsight.services.training.publish", unanswered)
    job = jobs.start_job(trained_home, "shapes", arguments={"changes": {"effort": 0.01}}).id
    run_job(trained_home, jobs.claim(trained_home, "here"))
    assert jobs.get_job(trained_home, "shapes", job).state is JobState.DONE
    assert sorted(rounds(trained_home).values()) == [1, 2]
    assert all(any((trained_home.path / folder).iterdir()) for folder in rounds(trained_home))


@pytest.mark.both_stores
def test_a_project_has_one_job_or_one_command_at_a_time(home, toys):
    update_, tuning = (jobs.start_job(home, "toys", kind).id for kind in jobs.LEARNING)
    workforce.report(home, "a", [workforce.Place("cpu")])
    with jobs.alone(home, toys.id, "toys"):
        assert jobs.claim(home, "a") is None
        assert "capsight train" in jobs.get_job(home, "toys", update_).waiting
        with home.db.write() as session:  # The command's machine is switched off.
            session.execute(update(WorkLease).values(heartbeat_at=now() - 2 * jobs.SILENCE))
        assert jobs.claim(home, "a", tuning) is None
        held = jobs.claim(home, "a")
    assert (held.job_id, jobs.claim(home, "b")) == (update_, None)
    with pytest.raises(ConflictError, match="being trained"), jobs.alone(home, toys.id, "toys"):
        pass
    jobs.finish(home, held, JobState.DONE)
    assert jobs.claim(home, "b").kind is JobKind.TUNE


@pytest.mark.both_stores
def test_silence_counts_by_the_databases_clock_and_not_just_after_an_outage(
    home, toys, store, shift_of, monkeypatch
):
    job = jobs.start_job(home, "toys").id
    jobs.claim(home, "elsewhere")
    if store == "postgresql":
        monkeypatch.setattr(clock, "now", lambda: now() + timedelta(days=1))
    assert jobs.claim(home, "ahead") is None
    with home.db.write() as session:
        session.execute(update(Job).values(heartbeat_at=now() - 2 * jobs.SILENCE))
    assert jobs.get_job(home, "toys", job).waiting == "No worker is running"
    here = shift_of("here")
    assert not here.work()
    monkeypatch.setattr(shift, "GRACE_SECONDS", 0)
    assert here.work()
    assert jobs.get_job(home, "toys", job).state is JobState.DONE


def test_a_death_on_this_machine_is_known_at_once(home, toys):
    job = jobs.start_job(home, "toys").id
    with lifeline() as name:
        jobs.claim(home, name)
        assert jobs.claim(home, "other") is None
    assert jobs.cancel_job(home, "toys", job).state is JobState.CANCELLED


def test_a_worker_leaves_alone_a_project_whose_images_it_lacks(home, toys, shift_of, tmp_path):
    with home.db.read() as session:
        folder = session.scalars(select(Folder.path)).one()
    shutil.move(folder, tmp_path / "unmounted")
    workforce.report(home, "here", [workforce.Place("cpu")])
    assert workforce.workers(home)[0].unreadable == [folder]
    job = jobs.start_job(home, "toys")
    assert job.waiting == "No worker can read the images"
    assert not shift_of("here").work(job.id)
    shutil.move(tmp_path / "unmounted", folder)
    assert shift_of("here").work(job.id)


def test_one_idle_worker_does_the_chores(home, toys, shift_of):
    first, second = (shift_of(name, "tests.workers.fakes:ENDLESS_CHORES") for name in "ab")
    assert [first.work(), second.work(), first.work()] == [True, False, True]
    jobs.start_job(home, "toys")
    assert [first.work(), second.work(), first.work()] == [True, True, False]
