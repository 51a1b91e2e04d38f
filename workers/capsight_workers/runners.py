"""What a server needs beside itself, to have jobs and short model calls done."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

from capsight.services import jobs
from capsight.services.home import Environment, Home
from capsight.services.short_calls.calls import Models
from capsight.services.workforce import mark_home
from capsight_workers.local_models import LocalModels
from capsight_workers.supervisor import LocalRunner


@contextmanager
def runners_for(home: Home) -> Iterator[Models]:
    """For the server's first process: `models_for`, and without a broker the local worker."""
    mark_home(home)
    with (
        models_for(home) as models,
        nullcontext() if Environment().broker_url else LocalRunner(home),
    ):
        yield models


@contextmanager
def models_for(home: Home) -> Iterator[Models]:
    """For every API process. With a broker, the jobs started on `home` are also sent to it."""
    if not (url := Environment().broker_url):
        with LocalModels() as local:
            yield local
        return

    # Celery is slow to import, and a server without a broker has no use for it.
    from capsight_workers.broker import RUN_JOB, Broker
    from capsight_workers.remote_models import RemoteModels

    broker, line = Broker(url), ThreadPoolExecutor(1)  # No request waits for Redis.

    def announce(job_id: int) -> None:
        line.submit(broker.announce, RUN_JOB, [job_id])

    with line, jobs.announcing(home, announce), RemoteModels(home, url) as remote:
        yield remote
