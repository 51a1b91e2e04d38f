import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.errors import CancelledError
from capsight.core.words import JobState
from capsight.learning import detection
from capsight.services import jobs
from capsight.services.sharding import dealing, ledger
from capsight.services.sharding.stages import LARGEST, split
from capsight_workers.helping import Helper
from tests.seeding import seed_project

TASKS = [{"parcel": "missing", "number": number, "size": 10} for number in range(5)]


@pytest.fixture
def held(home):
    seed_project(home)
    jobs.start_job(home, "toys")
    return jobs.claim(home, "owner")


@given(st.integers(0, 20_000))
def test_shards_hold_every_item_once_and_keep_the_batches(count):
    parts = split(range(count))
    assert [item for part in parts for item in part] == [*range(count)]
    assert all(0 < len(part) <= LARGEST and part[0] % detection._BATCH == 0 for part in parts)


@pytest.mark.both_stores
def test_the_owner_does_whatever_its_helpers_do_not(home, held, monkeypatch):
    monkeypatch.setattr(dealing, "LEAST_WAIT_SECONDS", 0.2)
    done, sums, taken = [], [], []

    def call(ids):
        """One helper finishes, one dies half way, and one finds no files."""
        for name, shard in (("quick", ids[0]), ("dead", ids[1])):
            assert ledger.take(home, name, shard)
            assert not ledger.take(home, "late", shard)
        ledger.record(home, "quick", ids[0], 10, JobState.DONE)
        ledger.record(home, "dead", ids[1], 4)
        blind = Helper(home, "blind")
        assert blind.help_with(ids[2])
        assert [*ledger.on_offer(home)] == [ids[3]]
        assert not ledger.on_offer(home, blind.failed)
        taken.append(ids[1])

    def work(position, progress):
        done.append(position)
        assert ledger.record(home, "dead", taken[0], 4) == (position != 2)

    dealing.deal(home, held, call, TASKS, work, sums.append)
    assert done == [0, 3, 4, 2]
    assert (sums[0], sums[-1], sums) == (24, 50, sorted(sums))
    assert not ledger.states(home, taken)


@pytest.mark.parametrize("stop", ["cancel", "take back"])
def test_ending_a_job_stops_its_shards(home, held, stop):
    taken, done = [], []

    def call(ids):
        taken.append(ledger.take(home, "helper", ids[0]).id)
        if stop == "cancel":
            jobs.cancel_job(home, "toys", held.job_id)
        else:
            jobs.take_back(home, "owner", counts=True)
        assert not ledger.record(home, "helper", taken[0], 1)
        assert not ledger.on_offer(home)

    with pytest.raises(CancelledError):
        dealing.deal(home, held, call, TASKS, lambda position, _: done.append(position), print)
    assert done == [0]
