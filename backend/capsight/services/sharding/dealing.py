"""How a job's own worker gets a stage's shards done, with help or without.

It works through the free shards like anyone. When none is left, it waits for the others' as long
as its own slowest took, and then does them itself. So a helper that died, hangs, fails or is slow
costs one shard's time, and no clock but this machine's is read.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from capsight.core.errors import CancelledError, CapsightError
from capsight.core.progress import Progress
from capsight.core.words import JobState
from capsight.services.claims import Claim
from capsight.services.home import Home
from capsight.services.sharding import ledger

LOOK_SECONDS = 0.5
LEAST_WAIT_SECONDS = 3.0
"""A helper has to load a model first."""


def deal(
    home: Home,
    held: Claim,
    call: ledger.Call,
    tasks: Sequence[dict[str, Any]],
    work: Callable[[int, Progress], None],
    report: Callable[[int], None],
) -> None:
    """Returns when every task is done, by a helper or by `work`, which is given its position.

    A task has a `size`. `report` is given the sum of what everyone has finished.
    """
    ids = ledger.post(home, held, tasks)
    try:
        call(ids[1:])
        tally = _Tally(home, ids, report)
        mine: int | None = ids[0]
        patience, idle_since = LEAST_WAIT_SECONDS, time.monotonic()
        while True:
            if mine is not None:
                started, position = time.monotonic(), ids.index(mine)
                work(position, tally.progress_of(mine))
                ledger.record(home, held.worker, mine, tasks[position]["size"], JobState.DONE)
                idle_since = time.monotonic()
                patience = max(patience, idle_since - started)
            if not (left := tally.look()):
                return
            mine = _next(home, held, left, overdue=time.monotonic() > idle_since + patience)
            if mine is None:
                time.sleep(LOOK_SECONDS / 5)
    finally:
        with suppress(CapsightError):  # The job's end or its next stage removes them too.
            ledger.withdraw(home, ids)


def _next(home: Home, held: Claim, left: dict[int, JobState], *, overdue: bool) -> int | None:
    for wanted in (JobState.FAILED, JobState.QUEUED, *([JobState.RUNNING] if overdue else [])):
        for shard_id, state in left.items():
            if state is wanted and ledger.take(home, held.worker, shard_id, state):
                return shard_id
    return None


class _Tally:
    def __init__(self, home: Home, ids: Sequence[int], report: Callable[[int], None]) -> None:
        self._home, self._ids, self._report = home, ids, report
        self._done = dict.fromkeys(ids, 0)
        self._looked = time.monotonic()

    def look(self) -> dict[int, JobState]:
        """The unfinished shards."""
        states, self._looked = ledger.states(self._home, self._ids), time.monotonic()
        if len(states) < len(self._ids):
            raise CancelledError("The job was cancelled, or taken from this worker.")
        self._done = {id_: max(done, self._done[id_]) for id_, (_, done) in states.items()}
        self._report(sum(self._done.values()))
        return {id_: state for id_, (state, _) in states.items() if state is not JobState.DONE}

    def progress_of(self, shard_id: int) -> Progress:
        def progress(stage: str, done: int, total: int) -> None:
            self._done[shard_id] = max(done, self._done[shard_id])
            if time.monotonic() > self._looked + LOOK_SECONDS:
                self.look()

        return progress
