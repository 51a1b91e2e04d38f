"""The body of a job, the same under any runner."""

import logging
import pkgutil
from functools import partial

from capsight.core.errors import CancelledError, CapsightError, UnavailableError
from capsight.core.progress import Progress
from capsight.core.words import JobKind, JobState
from capsight.services import jobs
from capsight.services.claims import Claim, working_under
from capsight.services.home import Home
from capsight_workers.job_log import logged
from capsight_workers.kinds import BODIES
from capsight_workers.outages import insist
from capsight_workers.pulse import Pulse

TRAINER = BODIES[JobKind.TRAIN]
MOST_HICCUPS = 10
"""A database that keeps dropping one job's connection, though it is up, will not stop doing so."""


@logged
def run_job(home: Home, held: Claim, trainer: str = TRAINER) -> None:
    """Do a claimed job, and record how it ended."""
    state, error = JobState.DONE, None
    with Pulse(partial(jobs.heartbeat, home, held)) as pulse, working_under(held):
        try:
            _through_outages(home, held, {**BODIES, JobKind.TRAIN: trainer}, pulse.report)
        except CancelledError:
            state = JobState.CANCELLED
        except CapsightError as failure:
            state, error = JobState.FAILED, str(failure)
        except Exception as failure:
            logging.getLogger(__name__).exception("Job %d failed", held.job_id)
            cause = f"{type(failure).__name__}: {failure}"[:300]
            what = "Training" if held.kind is JobKind.TRAIN else "The job"
            state, error = JobState.FAILED, f"{what} failed ({cause}). The worker's log has more."
    insist(partial(jobs.finish, home, held, state, error))


def _through_outages(
    home: Home, held: Claim, bodies: dict[JobKind, str], progress: Progress
) -> None:
    """Call the body again, in the same attempt, whenever the database has come back."""
    body, hiccups = pkgutil.resolve_name(bodies[held.kind]), 0
    while True:
        try:
            body(home, held.project_name, job_id=held.job_id, progress=progress, **held.arguments)
            return
        except UnavailableError:
            wanted, was_away = insist(partial(jobs.heartbeat, home, held, "Resuming", 0, 0))
            if not wanted:  # Or its last commit got through after all, and ended it.
                raise CancelledError("The job is no longer this worker's.") from None
            hiccups += not was_away
            if hiccups > MOST_HICCUPS:
                raise
