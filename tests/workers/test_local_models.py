import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from capsight.core.errors import InputError, ModelError, NotReadyError
from capsight.services.short_calls.calls import EmbedText
from capsight_workers.local_models import MOST_WAITING, LocalModels

OBEDIENT = "tests.workers.obedient:Obedient"


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))


def call(text):
    return EmbedText(model="m", text=text)


def insist(models, text):
    for _ in range(300):
        with suppress(NotReadyError):
            return models.ask(call(text))
    raise AssertionError("It never answered.")


def test_one_process_stays_warm_through_errors_and_is_replaced_when_it_dies():
    with LocalModels(OBEDIENT, patience=60) as models:
        first, calls = models.ask(call("hello\nthere"))
        assert (first != os.getpid(), calls) == (True, 1)
        for text, kind, message in [
            ("refuse", ModelError, "No such model"),
            ("misread", InputError, "No such file"),
            ("stumble", ModelError, "KeyError"),
        ]:
            with pytest.raises(kind, match=message):
                models.ask(call(text))
        assert models.ask(call("hello")) == [first, 5]
        with pytest.raises(ModelError, match="exit code 3"):
            models.ask(call("die"))
        second, calls = models.ask(call("hello"))
        assert (second != first, calls) == (True, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(int(second), 0)


def test_a_slow_call_is_explained_and_what_nobody_waits_for_is_dropped(tmp_path):
    with LocalModels(OBEDIENT, patience=0.3) as models:
        _, before = insist(models, "hello")
        with pytest.raises(NotReadyError, match=r"Downloading it \(MB\): 12 of 156"):
            models.ask(call(f"await {tmp_path / 'done'}"))
        for image in range(5):
            models.hint(call(f"image {image}"), "one person")
        models.hint(call("image"), "another")
        with ThreadPoolExecutor(2 * MOST_WAITING) as crowd:
            turns = [crowd.submit(models.ask, call("die")) for _ in range(2 * MOST_WAITING)]
        assert all(isinstance(turn.exception(), NotReadyError) for turn in turns)
        (tmp_path / "done").touch()
        assert insist(models, "hello")[1] == before + 4  # The slow one, two hints, and this.


def test_a_stuck_process_is_stopped_and_whoever_asks_again_is_told(tmp_path):
    with (
        LocalModels(OBEDIENT, patience=0.1, silence=0.5) as models,
        pytest.raises(ModelError, match="stuck"),
    ):
        insist(models, f"await {tmp_path / 'never'}")


def test_the_process_ends_with_a_killed_parent_in_the_middle_of_a_call(tmp_path):
    parent = f"""
import time
from capsight.services.short_calls.calls import EmbedText
from capsight_workers.local_models import LocalModels
models = LocalModels({OBEDIENT!r})
models.hint(EmbedText(model="m", text={f"await {tmp_path / 'never'}"!r}), 0)
time.sleep(100)
"""
    with subprocess.Popen([sys.executable, "-c", parent], stderr=subprocess.PIPE) as process:
        assert b"Libraries print" in process.stderr.readline()
        process.kill()
        process.communicate(timeout=20)  # The child holds that pipe open for as long as it lives.


def test_nothing_starts_before_the_first_call(monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **options: started.append(command))
    with LocalModels(OBEDIENT):
        time.sleep(0.05)
    assert started == []
