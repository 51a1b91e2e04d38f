"""What a server needs beside itself, to have jobs and short model calls done."""

from collections.abc import Iterator
from contextlib import contextmanager

from capsight.services.home import Home
from capsight.services.short_calls.calls import Models
from capsight.services.workforce import mark_home
from capsight_workers.local_models import LocalModels
from capsight_workers.supervisor import LocalRunner


@contextmanager
def runners_for(home: Home) -> Iterator[Models]:
    """For the server's first process: `models_for`, and without a broker the local worker."""
    mark_home(home)
    with models_for(home) as models, LocalRunner(home):
        yield models


@contextmanager
def models_for(home: Home) -> Iterator[Models]:
    """For every API process. With a broker, the jobs started on `home` are also sent to it."""
    with LocalModels() as models:
        yield models
