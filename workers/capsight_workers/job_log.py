"""The log's records of a job's start and end."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Concatenate, ParamSpec

from structlog.contextvars import bound_contextvars

from capsight.core.errors import CapsightError
from capsight.core.words import JobState
from capsight.services import jobs
from capsight.services.home import Home

Rest = ParamSpec("Rest")
Run = Callable[Concatenate[Home, jobs.Claim, Rest], None]


def logged(run: Run[Rest]) -> Run[Rest]:
    """Whatever `run` logs names the job too. The end's state is read from the jobs table."""

    @wraps(run)
    def logged_run(home: Home, held: jobs.Claim, /, *rest: Rest.args, **named: Rest.kwargs) -> None:
        log, started = logging.getLogger(__name__), time.monotonic()
        job = {"job": held.job_id, "kind": str(held.kind), "project": held.project_name}
        with bound_contextvars(**job, attempt=held.attempt):
            log.info("Job started")
            run(home, held, *rest, **named)
            end: dict[str, object] = {"seconds": round(time.monotonic() - started, 1)}
            with suppress(CapsightError):
                ended = jobs.get_job(home, held.project_name, held.job_id)
                end |= {"state": str(ended.state), "error": ended.error}
            failed = end.get("state") == JobState.FAILED
            log.log(logging.WARNING if failed else logging.INFO, "Job ended", extra=end)

    return logged_run
