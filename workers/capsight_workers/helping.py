"""Doing a shard of another worker's job."""

import logging
import pkgutil
from typing import Any

from capsight.core.errors import CancelledError, CapsightError
from capsight.core.words import JobState
from capsight.services.home import Home
from capsight.services.sharding import ledger
from capsight_workers.pulse import Pulse

PARCEL = "capsight.services.sharding.parcels:Parcel"
"""By name, since importing it loads torch."""


class Helper:
    def __init__(self, home: Home, name: str) -> None:
        self._home, self._name = home, name
        self._parcel: Any = None
        self.failed: str | None = None
        """The parcel of which a shard failed here. The rest of it would fail too."""

    def help_with(self, shard_id: int) -> bool:
        """Returns whether it did any work."""
        home, name = self._home, self._name
        if not (shard := ledger.take(home, name, shard_id)):
            return False
        task, log = shard.task, logging.getLogger(__name__)
        try:
            with Pulse(lambda _, done, total: ledger.record(home, name, shard_id, done)) as pulse:
                if not self._parcel or self._parcel.name != task["parcel"]:
                    self._parcel = pkgutil.resolve_name(PARCEL)(home, task["parcel"])
                self._parcel.do(task["number"], pulse.report)
        except CancelledError:
            return True
        except Exception as failure:
            self.failed = task["parcel"]
            if ledger.record(home, name, shard_id, 0, JobState.FAILED):
                said = "A shard of job %d failed here, and is left to the job's worker: %s"
                bug = not isinstance(failure, CapsightError)
                log.warning(said, shard.job_id, failure, exc_info=bug)
            return True
        ledger.record(home, name, shard_id, task["size"], JobState.DONE)
        log.info("Shard %d of job %d is done", task["number"], shard.job_id)
        return True

    def rest(self) -> None:
        """Let go of the models."""
        self._parcel = None
