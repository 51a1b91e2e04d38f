"""What the API's processes count about their requests, for Prometheus."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from prometheus_client import generate_latest, multiprocess, values
from prometheus_client.core import CollectorRegistry, Counter, Gauge, Histogram, Metric
from prometheus_client.registry import Collector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1.0, 2.5, 10.0)


@contextmanager
def counting_together() -> Iterator[None]:
    """Apps made inside the block, here or in child processes, report the sum of their counts."""
    with TemporaryDirectory(prefix="capsight-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[SHARED_FOLDER]


def forget_process(pid: int) -> None:
    """Its streams ended with it. Its requests stay counted."""
    multiprocess.mark_process_dead(pid)  # type: ignore[no-untyped-call]


class Meters:
    def __init__(self) -> None:
        # The library chose between memory and files when it was imported, which may be too early.
        values.ValueClass = values.get_value_class()  # type: ignore[no-untyped-call]
        own = CollectorRegistry()
        self._requests = Counter(
            "capsight_requests", "Requests answered.", ["method", "route", "status"], registry=own
        )
        self._seconds = Histogram(
            "capsight_request_seconds",
            "Time from a request to its answer's headers.",
            ["method", "route"],
            buckets=SECONDS,
            registry=own,
        )
        self.streams = Gauge(
            "capsight_open_streams",
            "Open event streams.",
            multiprocess_mode="livesum",
            registry=own,
        )
        self._totals: Collector = own
        if SHARED_FOLDER in os.environ:
            self._totals = multiprocess.MultiProcessCollector(None)  # type: ignore[no-untyped-call]

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)

    def page(self, others: Iterable[Metric]) -> bytes:
        return generate_latest(_Collected([*self._totals.collect(), *others]))


@dataclass(frozen=True)
class _Collected:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics
