"""What a worker does next: a job, else a shard of another's job, else a chore."""

import pkgutil
import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from capsight.core.errors import ConflictError, UnavailableError
from capsight.services import jobs, workforce
from capsight.services.home import Home
from capsight.services.sharding import ledger
from capsight_workers.chores import Chores
from capsight_workers.helping import Helper
from capsight_workers.outages import insist
from capsight_workers.training import run_job

GRACE_SECONDS = 10.0
"""How long other workers get to be heard again after the database was away."""


class Shift:
    """With `call`, it is one of several workers, each of which may lack a folder."""

    def __init__(
        self, home: Home, name: str, trainer: str, chores: str, call: ledger.Call | None = None
    ) -> None:
        self._home, self._name, self._trainer, self._call = home, name, trainer, call
        self._helper = Helper(home, name)
        self._chores: Chores | None = None
        with suppress(Exception):  # If training cannot be imported, the first job says why.
            pkgutil.resolve_name(trainer)
            self._chores = Chores(home, chores, self._is_needed)
        self._connected_at = time.monotonic()

    def work(self, job_id: int | None = None, shard_id: int | None = None) -> bool:
        """Do the job or shard named, or whatever waits. Returns whether there was any work."""
        try:
            return self._work(job_id, shard_id)
        except (UnavailableError, ConflictError):
            # A claim may have been stored although this worker never heard that it was.
            insist(partial(jobs.take_back, self._home, self._name, counts=False))
            self._connected_at = time.monotonic()
            return False

    def _work(self, job_id: int | None, shard_id: int | None) -> bool:
        home = self._home
        if self._call and workforce.home_fault(home):
            return False
        waiting, offered = self._jobs(), self._shards()
        for wanted in sorted(waiting, key=lambda id_: id_ != job_id):
            if held := jobs.claim(home, self._name, wanted):
                self._rest()
                with ledger.sharing(self._call):
                    run_job(home, held, self._trainer)
                return True
        if offered:
            named = [shard_id] if shard_id and shard_id in offered else []
            if any(map(self._helper.help_with, [*named, *offered])):
                return True
        self._helper.rest()
        return bool(self._chores and self._chores.do_one())

    def _rest(self) -> None:
        self._helper.rest()
        if self._chores:
            self._chores.hand_over()

    def _is_needed(self) -> bool:
        return bool(self._jobs() or self._shards())

    def _jobs(self) -> list[int]:
        settled = time.monotonic() > self._connected_at + GRACE_SECONDS
        jobs.reclaim(self._home, by_silence=settled)
        waiting = jobs.waiting(self._home)
        beyond = self._beyond({job.project_id for job in waiting if job.kind in jobs.LEARNING})
        return [job.id for job in waiting if job.project_id not in beyond]

    def _shards(self) -> list[int]:
        offered = ledger.on_offer(self._home, self._helper.failed) if self._call else {}
        beyond = self._beyond(set(offered.values()))
        return [shard for shard, project in offered.items() if project not in beyond]

    def _beyond(self, projects: Collection[int]) -> set[int]:
        """Those that have images which this machine cannot read."""
        if not self._call:
            return set()
        return {one for one in projects if workforce.unreadable_folders(self._home, one)}
