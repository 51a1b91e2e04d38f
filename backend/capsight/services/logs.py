"""How the server's and the workers' processes log, on standard error.

Modules log through `logging`, and give a record's fields as `extra`.
"""

import logging
import sys
import threading
from types import TracebackType

import structlog
from structlog.typing import EventDict, Processor

from capsight.core.errors import InputError
from capsight.services.home import Environment

USUAL_LEVEL = {"text": "warning", "json": "info"}
LEVELS = ("debug", "info", "warning", "error")


def log_settings() -> tuple[str, str]:
    """The format and the level that the variables ask for."""
    environment = Environment()
    form = environment.log_format.lower()
    if form not in USUAL_LEVEL:
        raise InputError(f'CAPSIGHT_LOG_FORMAT is "{form}". Set it to text or json.')
    level = (environment.log_level or USUAL_LEVEL[form]).lower()
    if level not in LEVELS:
        raise InputError(f'CAPSIGHT_LOG_LEVEL is "{level}". Set it to one of {", ".join(LEVELS)}.')
    return form, level


def start_logging() -> None:
    """Every long-lived process calls this. Logging that is set up already stays as it is."""
    form, level = log_settings()
    if logging.getLogger().handlers:
        return
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(form))
    # Below warnings, libraries log addresses with their queries, and SQL with its values.
    logging.basicConfig(handlers=[handler], level=max(logging.WARNING, _number(level)))
    for package in ("capsight", "capsight_workers"):
        logging.getLogger(package).setLevel(_number(level))
    logging.captureWarnings(True)
    sys.excepthook = _log_crash
    threading.excepthook = lambda crash: _log_crash(*crash[:3])


def formatter(form: str) -> logging.Formatter:
    renderers: dict[str, list[Processor]] = {
        "json": [structlog.processors.JSONRenderer()],
        "text": [
            _keep_to_its_line,
            structlog.dev.ConsoleRenderer(
                colors=False,
                pad_event_to=0,
                repr_native_str=True,
                sort_keys=False,
                exception_formatter=structlog.dev.plain_traceback,
            ),
        ],
    }
    return structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[
            structlog.processors.TimeStamper("iso"),
            structlog.stdlib.add_log_level,
            structlog.stdlib.add_logger_name,
            structlog.contextvars.merge_contextvars,
            structlog.stdlib.ExtraAdder(),
            structlog.processors.format_exc_info,
        ],
        processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *renderers[form]],
    )


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]


def _keep_to_its_line(logger: object, level: str, record: EventDict) -> EventDict:
    """Messages and tracebacks quote users' text. Only a record may begin at the left margin."""
    record["event"] = _printable(record["event"].strip())
    if "exception" in record:
        lines = record["exception"].split("\n")
        record["exception"] = "\n".join(f"    {_printable(line)}" for line in lines)
    return record


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _log_crash(
    kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
) -> None:
    if not issubclass(kind, KeyboardInterrupt | SystemExit):
        logging.getLogger(__name__).error("Capsight hit a bug", exc_info=error)
