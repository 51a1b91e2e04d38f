"""The body of a job, the same under any runner."""

import logging
import pkgutil
import threading
from contextlib import suppress
from typing import Self

from capsight.core.errors import CancelledError, CapsightError
from capsight.core.words import JobKind, JobState
from capsight.services import jobs
from capsight.services.home import Home
from capsight_workers.job_log import logged
from capsight_workers.kinds import BODIES

TRAINER = BODIES[JobKind.TRAIN]
BEAT_SECONDS = 0.5


@logged
def run_job(home: Home, held: jobs.Claim, trainer: str = TRAINER) -> None:
    """Do a claimed job, and record how it ended."""
    state, error = JobState.DONE, None
    try:
        with _Pulse(home, held) as pulse:
            body = pkgutil.resolve_name({**BODIES, JobKind.TRAIN: trainer}[held.kind])
            body(
                home, held.project_name, job_id=held.job_id, progress=pulse.report, **held.arguments
            )
    except CancelledError:
        state = JobState.CANCELLED
    except CapsightError as failure:
        state, error = JobState.FAILED, str(failure)
    except Exception as failure:
        logging.getLogger(__name__).exception("Job %d failed", held.job_id)
        cause = f"{type(failure).__name__}: {failure}"[:300]
        what = "Training" if held.kind is JobKind.TRAIN else "The job"
        state, error = JobState.FAILED, f"{what} failed ({cause}). The server's log has more."
    jobs.finish(home, held, state, error)


class _Pulse:
    """Writes the heartbeat and the latest progress from a thread of its own.

    So a long step is not taken for a dead worker, and reporting costs the work nothing and is safe
    inside its transactions.
    """

    def __init__(self, home: Home, held: jobs.Claim) -> None:
        self._home = home
        self._held = held
        self._latest = ("", 0, 0)
        self._wanted = True
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._over.set()
        self._thread.join()

    def report(self, stage: str, done: int, total: int) -> None:
        self._latest = (stage, int(done), int(total))
        if not self._wanted:
            raise CancelledError("The job was cancelled.")

    def _run(self) -> None:
        last = False
        while not last:
            last = self._over.wait(BEAT_SECONDS)
            with suppress(CapsightError):  # The database is locked or full: the next beat retries.
                self._wanted = jobs.heartbeat(self._home, self._held, *self._latest)
