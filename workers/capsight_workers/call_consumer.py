"""A worker's queue of short calls: `python -m capsight_workers.call_consumer MODELS`."""

import sys
from contextlib import suppress

from pydantic import TypeAdapter

from capsight.services.home import Environment
from capsight.services.logs import start_logging
from capsight.services.short_calls.calls import Call
from capsight_workers.broker import ANSWER, BROKER_ERRORS, CALLS, PREPARE, Broker
from capsight_workers.children import from_parent
from capsight_workers.local_models import MOST_WAITING, LocalModels
from capsight_workers.model_process import Report
from capsight_workers.remote_models import replies

KEPT_SECONDS = 60
"""How long a reply waits for a caller who has gone."""


def consume(url: str, models_name: str) -> None:
    parser: TypeAdapter[Call] = TypeAdapter(Call)
    with LocalModels(models_name) as models, replies(url) as redis:

        def answer(call: str, key: str) -> None:
            report = Report.of(models, parser.validate_json(call)).model_dump_json()
            with suppress(*BROKER_ERRORS):
                redis.pipeline().rpush(key, report).expire(key, KEPT_SECONDS).execute()

        def prepare(call: str, asker: str) -> None:
            models.hint(parser.validate_json(call), asker)

        # Threads' acknowledgements go out about once a second, so the prefetch limits the rate.
        Broker(url).consume(CALLS, {ANSWER: answer, PREPARE: prepare}, MOST_WAITING, prefetch=32)


if __name__ == "__main__":
    from_parent()
    start_logging()
    consume(Environment().broker_url or "", sys.argv[1])
