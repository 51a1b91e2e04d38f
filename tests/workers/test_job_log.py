import json
import logging

import pytest

from capsight.services import jobs
from capsight.services.logs import formatter
from capsight_workers.training import run_job
from tests.seeding import seed_project


@pytest.mark.parametrize(
    ("body", "events", "state"),
    [
        ("until_released", [], "done"),
        ("without_gold", [], "failed"),
        ("buggy", ["Job 1 failed"], "failed"),
    ],
)
def test_every_record_of_a_job_names_it(home, caplog, monkeypatch, body, events, state):
    caplog.set_level(logging.INFO, "capsight_workers")
    monkeypatch.setattr(caplog.handler, "formatter", formatter("json"))
    seed_project(home)
    (home.path / "release").touch()
    jobs.start_job(home, "toys")
    run_job(home, jobs.claim(home, "worker"), f"tests.workers.fakes:{body}")

    records = [json.loads(line) for line in caplog.text.splitlines()]
    assert [one["event"] for one in records] == ["Job started", *events, "Job ended"]
    assert {(one["job"], one["kind"], one["project"]) for one in records} == {(1, "train", "toys")}
    assert records[-1]["state"] == state
    assert records[-1]["error"] == jobs.get_job(home, "toys", 1).error
