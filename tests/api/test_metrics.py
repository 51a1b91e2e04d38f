import shutil
import subprocess
import sys
from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from capsight.api.meters import Meters, counting_together, forget_process
from capsight.db.tables import Job
from capsight.db.tables.base import now
from capsight.services import workforce
from tests.people import bearer, join

OTHER_PROCESS = """
import os
from capsight.api.meters import Meters
meters = Meters()
meters.count("GET", "/api/me", 200, 0.5)
meters.streams.inc(2)
print(os.getpid())
"""


def samples(page):
    """Each value, by the metric's name and then its labels' values in the order of their names."""
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }


def test_metrics_follow_requests_decisions_jobs_and_workers(home, api):
    for name in ("both", "faint"):
        api.image(name)
        api.decide(name, "complete")
    job = api.client.post(f"{api.root}/jobs").json()["id"]
    with home.db.write() as session:
        session.get(Job, job).created_at = now() - timedelta(hours=1)
    workforce.report(home, "worker", [workforce.Place("first"), workforce.Place("second")])

    found = samples(api.client.get("/api/metrics").text)
    image = "/api/projects/{project}/images/{image_id}"
    assert found["capsight_requests_total", "GET", image, "200"] == 2
    assert found["capsight_request_seconds_bucket", "+Inf", "GET", image] == 2
    assert found["capsight_request_seconds_sum", "GET", image] > 0
    assert found["capsight_decisions_total", "toys"] == 2
    assert (found["capsight_jobs", "queued"], found["capsight_jobs", "running"]) == (1, 0)
    assert 3600 <= found["capsight_job_wait_seconds",] < 3900
    assert (found["capsight_workers", "ready"], found["capsight_workers", "missing_files"]) == (
        2,
        0,
    )
    assert found["capsight_open_streams",] == 0
    assert found["capsight_disk_size_bytes",] == pytest.approx(shutil.disk_usage(home.path).total)


def test_visitors_cannot_add_series(client):
    def after_visits(numbers):
        for number in numbers:
            client.get(f"/page-{number}")
            client.get(f"/api/projects/project-{number}")
            client.request(f"METHOD{number}", "/api/projects")
        return samples(client.get("/api/metrics").text).keys()

    client.get("/api/metrics")
    assert after_visits([1]) == after_visits([2, 3, 4])


def test_only_an_administrator_reads_metrics(home, api):
    owner = join(home, "toys", "owner-1", "owner")
    assert api.client.get("/api/metrics", headers=bearer(owner)).status_code == 403
    api.client.cookies.clear()
    assert api.client.get("/api/metrics").status_code == 401


def test_processes_count_together_and_a_dead_ones_streams_are_forgotten():
    with counting_together():
        meters = Meters()
        meters.count("GET", "/api/me", 200, 0.25)
        meters.streams.inc()
        other = int(subprocess.check_output([sys.executable, "-c", OTHER_PROCESS]))
        assert samples(meters.page([]).decode())["capsight_open_streams",] == 3
        forget_process(other)
        found = samples(meters.page([]).decode())
    assert found["capsight_open_streams",] == 1
    assert found["capsight_requests_total", "GET", "/api/me", "200"] == 2
    assert found["capsight_request_seconds_sum", "GET", "/api/me"] == 0.75
