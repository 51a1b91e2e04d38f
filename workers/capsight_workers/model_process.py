"""The process that answers short model calls: `python -m capsight_workers.model_process MODELS`.

It reads a call from each line of its standard input, and writes `Report`s to its standard output.
Only the server holds those pipes, and when the server ends, so does this process.
"""

import logging
import os
import pkgutil
import queue
import sys
import threading
from typing import BinaryIO

from pydantic import BaseModel, TypeAdapter

from capsight.core.errors import CapsightError, InputError
from capsight.services.logs import start_logging
from capsight.services.short_calls.calls import Call, Models


class Report(BaseModel):
    """A call gets any number with a `stage`, and then one without."""

    stage: str | None = None
    answer: list[float] = []
    error: str | None = None
    bad_input: bool = False


def answer_calls(models_name: str) -> None:
    # Libraries print, and on Windows a pending read of standard input would block their loading.
    calls, reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[calls, lines], daemon=True).start()

    def send(report: Report) -> None:
        reports.write(report.model_dump_json().encode() + b"\n")
        reports.flush()

    def progress(stage: str, done: int, total: int) -> None:
        send(Report(stage=f"{stage}: {done:,} of {total:,}" if total else stage))

    models: Models = pkgutil.resolve_name(models_name)(progress)
    parser: TypeAdapter[Call] = TypeAdapter(Call)
    while True:
        send(_outcome(models, parser.validate_json(lines.get())))


def _listen(calls: BinaryIO, lines: queue.SimpleQueue[bytes]) -> None:
    for line in calls:
        lines.put(line)
    os._exit(0)


def _outcome(models: Models, call: Call) -> Report:
    try:
        return Report(answer=models.ask(call))
    except CapsightError as error:
        return Report(error=str(error), bad_input=isinstance(error, InputError))
    except Exception as error:
        logging.getLogger(__name__).exception("A call to %s failed", call.model)
        cause = f"{type(error).__name__}: {error}"[:300]
        return Report(error=f"The model failed ({cause}). The server's log has more.")


if __name__ == "__main__":
    start_logging()
    answer_calls(sys.argv[1])
