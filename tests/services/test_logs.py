import json
import logging
import os
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from capsight.core.errors import InputError
from capsight.services.logs import formatter, log_settings

FORGERY = "\n2027-01-01T00:00:00Z [error] forged\r\x1b[2K\x85\u2028\udcff"

PROGRAM = """
import logging, threading, warnings
from capsight.services.logs import start_logging
start_logging()
logging.getLogger("capsight.api").info("ours")
logging.getLogger("httpx").info("a library's address")
warnings.warn("warned")
thread = threading.Thread(target=lambda: 1 / 0)
thread.start()
thread.join()
{}["missing"]
"""


def quoting(text):
    """A record with `text` in its message, in a field and in its error."""
    error = ValueError(text)
    facts = {"name": "capsight", "levelname": "ERROR", "msg": "About %s.", "args": (text,)}
    return logging.makeLogRecord({**facts, "user": text, "exc_info": (ValueError, error, None)})


@given(st.text())
@example(FORGERY)
def test_users_text_stays_inside_its_record(text):
    (line,) = formatter("json").format(quoting(text)).splitlines()
    record = json.loads(line)
    assert (record["event"], record["user"], record["level"]) == (f"About {text}.", text, "error")
    assert record["exception"].startswith("ValueError")

    first, *traceback = formatter("text").format(quoting(text)).split("\n")
    assert f"user={text!r}" in first
    assert all(line.isprintable() for line in (first, *traceback))
    assert traceback
    assert all(line.startswith("    ") for line in traceback)


def test_json_takes_in_warnings_and_crashes_but_not_libraries_chatter():
    environment = os.environ | {"CAPSIGHT_LOG_FORMAT": "json"}
    ended = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True)
    ours, warned, in_thread, crash = map(json.loads, ended.stderr.splitlines())
    assert (ours["event"], warned["level"]) == ("ours", "warning")
    assert "ZeroDivisionError" in in_thread["exception"]
    assert "KeyError" in crash["exception"]
    assert ended.returncode == 1


def test_the_default_is_quiet_text():
    assert log_settings() == ("text", "warning")


@pytest.mark.parametrize("variable", ["CAPSIGHT_LOG_FORMAT", "CAPSIGHT_LOG_LEVEL"])
def test_a_wrong_variable_is_named(monkeypatch, variable):
    monkeypatch.setenv(variable, "loud")
    with pytest.raises(InputError, match=variable):
        log_settings()
