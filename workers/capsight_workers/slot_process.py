"""A slot's process: `python -m capsight_workers.slot_process TRAINER CHORES`.

Its parent writes lines of JSON: first its name, then orders. To each it answers whether there was
any work.
"""

import json
import sys
from functools import partial

from capsight.core.errors import CapsightError
from capsight.services.home import Environment, Home
from capsight.services.logs import start_logging
from capsight_workers.broker import RUN_SHARD, Broker
from capsight_workers.children import from_parent, to_parent
from capsight_workers.shift import Shift

MOST_CALLED = 64
"""A helper goes on to further shards by itself, so each needs one message."""


def obey(trainer: str, chores: str) -> None:
    lines, answers = from_parent(), to_parent()
    announce = partial(Broker(Environment().broker_url or "").announce, RUN_SHARD)
    name = json.loads(lines.get())
    shift = Shift(Home(), name, trainer, chores, lambda ids: announce(ids[:MOST_CALLED]))
    found = True
    while True:
        answers.write(json.dumps(found).encode() + b"\n")
        answers.flush()
        found = shift.work(**json.loads(lines.get()))


if __name__ == "__main__":
    start_logging()
    try:
        obey(*sys.argv[1:3])
    except CapsightError as error:
        sys.exit(str(error))
