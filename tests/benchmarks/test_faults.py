"""The checks of `benchmarks faults` notice what is planted."""

import pytest
from sqlalchemy import delete, select, update

from benchmarks.fault_checks import (
    Promise,
    broken_rounds,
    lost_decisions,
    round_contents,
    wrong_jobs,
)
from capsight.core.annotations import DecisionKind
from capsight.core.words import JobState
from capsight.db.tables import Decision, Detection, Job, User
from capsight.services import jobs
from tests.seeding import seed_project, seed_round


def change(home, statement):
    with home.db.write() as session:
        session.execute(statement)


def test_a_decision_that_is_lost_altered_or_doubled_counts(home):
    toys = seed_project(home)

    def store(key, box):
        with home.db.write() as session:
            session.add(author := User(name=key))
            session.flush()
            who = {"project_id": toys.id, "author_id": author.id, "image_id": 1}
            session.add(one := Decision(**who, key=key, kind=DecisionKind.ADD, after_box=box))
        return Promise(one.id, key, 1, tuple(box), None)

    promises = [store(f"k{n}", [n, 0, 20.5, 20]) for n in range(3)]
    assert lost_decisions(home, promises) == 0
    change(home, delete(Decision).filter_by(key="k0"))
    assert lost_decisions(home, promises) == 1
    change(home, update(Decision).filter_by(key="k1").values(after_box=[9, 9, 20, 20]))
    assert lost_decisions(home, promises) == 2
    store("again", [2, 0, 20.5, 20])
    assert lost_decisions(home, promises) == 3


def test_a_round_that_was_seen_in_part_counts(home):
    seed_project(home)
    assert broken_rounds(home, {}) == 1  # A made-up round has no model.
    (home.path / "made-up").mkdir()
    (home.path / "made-up" / "detector.safetensors").touch()
    seen = {1: {round_contents(home)[1]}, (1, 7): {"two boxes"}}
    assert broken_rounds(home, seen) == 0
    assert broken_rounds(home, seen | {(1, 7): {"one box", "two boxes"}}) == 1
    assert broken_rounds(home, seen | {2: seen[1]}) == 1
    change(home, delete(Detection).where(Detection.id.in_(select(Detection.id).limit(1))))
    assert broken_rounds(home, seen) == 1


@pytest.mark.parametrize(
    ("state", "error", "has_round", "wrong"),
    [
        (JobState.DONE, None, True, 0),
        (JobState.FAILED, "The disk is full.", False, 0),
        (JobState.DONE, None, False, 1),
        (JobState.FAILED, None, False, 1),
        (JobState.RUNNING, None, True, 1),
    ],
)
def test_a_job_must_end_with_a_round_or_a_reason(home, state, error, has_round, wrong):
    toys = seed_project(home, trained=False)
    job = jobs.start_job(home, "toys").id
    change(home, update(Job).values(state=state, error=error))
    if has_round:
        seed_round(home, toys, job_id=job)
    assert wrong_jobs(home, {job}) == wrong
    assert wrong_jobs(home, {job, job + 1}) == wrong + 1
