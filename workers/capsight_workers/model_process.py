"""The process that answers short model calls: `python -m capsight_workers.model_process MODELS`.

It reads a call from each line of its standard input, and writes `Report`s to its standard output.
"""

import logging
import pkgutil
import sys
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from capsight.core.errors import CapsightError, InputError, ModelError, NotReadyError
from capsight.services.logs import start_logging
from capsight.services.short_calls.calls import Call, Models
from capsight_workers.children import from_parent, to_parent

Fault = Literal["input", "time", "model"]
_ERRORS: dict[Fault, type[CapsightError]] = {
    "input": InputError,
    "time": NotReadyError,
    "model": ModelError,
}


class Report(BaseModel):
    """A call gets any number with a `stage`, and then one without."""

    stage: str | None = None
    answer: list[float] = []
    error: str | None = None
    fault: Fault = "model"

    @staticmethod
    def of(models: Models, call: Call) -> "Report":
        try:
            return Report(answer=models.ask(call))
        except CapsightError as error:
            faults = (fault for fault, kind in _ERRORS.items() if isinstance(error, kind))
            return Report(error=str(error), fault=next(faults, "model"))
        except Exception as error:
            logging.getLogger(__name__).exception("A call to %s failed", call.model)
            cause = f"{type(error).__name__}: {error}"[:300]
            return Report(error=f"The model failed ({cause}). The log has more.")

    def outcome(self) -> list[float]:
        if self.error is not None:
            raise _ERRORS[self.fault](self.error)
        return self.answer


def answer_calls(models_name: str) -> None:
    lines, reports = from_parent(), to_parent()

    def send(report: Report) -> None:
        reports.write(report.model_dump_json().encode() + b"\n")
        reports.flush()

    def progress(stage: str, done: int, total: int) -> None:
        send(Report(stage=f"{stage}: {done:,} of {total:,}" if total else stage))

    models: Models = pkgutil.resolve_name(models_name)(progress)
    parser: TypeAdapter[Call] = TypeAdapter(Call)
    while True:
        send(Report.of(models, parser.validate_json(lines.get())))


if __name__ == "__main__":
    start_logging()
    answer_calls(sys.argv[1])
