import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from benchmarks.crowd import read_events
from capsight.cli.serve import run_server
from capsight.core.errors import InputError
from capsight.core.words import JobState
from capsight.services import jobs
from tests.seeding import seed_project
from tests.workers.fakes import worker_is_alive

SERVE = """
import sys, typer, capsight_workers.training
capsight_workers.training.TRAINER = "tests.workers.fakes:until_released"
from capsight.cli.serve import serve
try:
    typer.run(serve)
finally:
    print("torch loaded:", "torch" in sys.modules)
"""


@contextmanager
def serving(*options):
    """The command's process, and the link that it printed."""
    with subprocess.Popen(
        [sys.executable, "-c", SERVE, "--port", "0", "--no-browser", *options],
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield process, next(line.strip() for line in process.stdout if "/sign-in?" in line)
        finally:
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_job_is_watched_live_and_survives_stopping_the_server(home, stop):
    seed_project(home)
    with serving() as (process, link), httpx.Client(timeout=60, trust_env=False) as browser:
        assert browser.get(link).status_code == 303
        project = link.split("/sign-in")[0] + "/api/projects/toys"
        assert browser.get(f"{project}/images/1/thumbnail").status_code == 200
        with browser.stream("GET", f"{project}/events") as stream:
            events = (data for name, data in read_events(stream.iter_lines()) if name is None)
            assert next(events)["job"] is None
            decision = {"key": "k", "image_id": 2, "kind": "complete"}
            browser.post(f"{project}/decisions", json=decision)
            assert next(events)["unlearned_decisions"] == 1
            job = browser.post(f"{project}/jobs").json()["id"]
            next(event for event in events if event["job"]["done"] == 1)
            process.send_signal(stop)
            assert list(events) == []  # A stream that was cut off would raise.
        assert process.stdout.read() == "torch loaded: False\n"  # No traceback and no secret.
        assert process.wait() == 0
    assert not worker_is_alive(home)
    assert jobs.get_job(home, "toys", job).state is JobState.QUEUED


@pytest.mark.skipif(not shutil.which("openssl"), reason="Making a certificate needs openssl.")
def test_it_serves_https_with_its_own_certificate(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *make.split(), "-out", certificate, "-keyout", key], check=True)
    trust = ssl.create_default_context(cafile=certificate)
    with (
        serving("--certificate", certificate, "--key", key) as (_, link),
        httpx.Client(timeout=60, trust_env=False, verify=trust) as script,
    ):
        parts = urlsplit(link)
        assert parts.scheme == "https"
        headers = {"Authorization": f"Bearer {parse_qs(parts.query)['token'][0]}"}
        assert script.get(f"https://{parts.netloc}/api/projects", headers=headers).json() == []


def test_a_port_in_use_is_explained(home):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        run_server(home, port=taken.getsockname()[1], open_browser=False)


@pytest.mark.parametrize("name", ["missing.pem", "text.pem"])
def test_a_bad_certificate_is_explained(home, tmp_path, name):
    (tmp_path / "text.pem").write_text("not a certificate")
    with pytest.raises(InputError, match=name):
        run_server(home, port=0, open_browser=False, certificate=tmp_path / name)


def test_a_further_process_answers_is_replaced_and_ends_with_the_first():
    def further():
        children = Path(f"/proc/{first.pid}/task").glob("*/children")
        pids = [int(pid) for listed in children for pid in listed.read_text().split()]
        return [pid for pid in pids if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def refused():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", urlsplit(link).port)) != 0

    with serving("--processes", "2") as (first, link):
        wait_for(further)
        [killed] = further()
        os.kill(killed, signal.SIGKILL)
        wait_for(lambda: set(further()) - {killed})
        first.send_signal(signal.SIGSTOP)  # Only the other one can answer now.
        health = httpx.get(f"{link.split('/sign-in')[0]}/api/health", timeout=120, trust_env=False)
        assert health.status_code == 200
        first.kill()
        wait_for(refused)
