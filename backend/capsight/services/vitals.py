"""The state of the whole server in figures, which are the same from any of its processes."""

import shutil
from collections import Counter
from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy import func, select

from capsight.core.words import JobState
from capsight.db.tables import Decision, Job, Project
from capsight.db.tables.base import now
from capsight.services import workforce
from capsight.services.home import Home


def vitals(home: Home) -> Iterator[Metric]:
    made = select(func.count()).where(Decision.project_id == Project.id).scalar_subquery()
    with home.db.read() as session:
        decided = session.execute(select(Project.name, made)).all()
        states = dict(session.execute(select(Job.state, func.count()).group_by(Job.state)).all())
        oldest = session.scalar(select(func.min(Job.created_at)).filter_by(state=JobState.QUEUED))

    decisions = CounterMetricFamily(
        "capsight_decisions", "Decisions on images, undos included.", labels=["project"]
    )
    for project, count in decided:
        decisions.add_metric([project], count)
    yield decisions

    jobs = GaugeMetricFamily("capsight_jobs", "Jobs in each state.", labels=["state"])
    for state in JobState:
        jobs.add_metric([state.value], states.get(state, 0))
    yield jobs
    wait = max(0.0, (now() - oldest).total_seconds()) if oldest else 0.0
    yield GaugeMetricFamily("capsight_job_wait_seconds", "Age of the oldest queued job.", wait)

    seeing = Counter(one.sees_home and not one.unreadable for one in workforce.workers(home))
    workers = GaugeMetricFamily(
        "capsight_workers", "Live workers, by whether they see home and images.", labels=["state"]
    )
    workers.add_metric(["ready"], seeing[True])
    workers.add_metric(["missing_files"], seeing[False])
    yield workers

    disk = shutil.disk_usage(home.path)
    yield GaugeMetricFamily("capsight_disk_free_bytes", "Free space for the home.", disk.free)
    yield GaugeMetricFamily("capsight_disk_size_bytes", "Size of the home's disk.", disk.total)
