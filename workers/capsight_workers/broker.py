"""The Celery app: its queues, its settings, and the sending and consuming of messages.

Acknowledgement is early and nothing is prefetched, since Redis would hand a long task out a second
time. A message only says where to look: one that is lost delays its job until a worker's next look
at the table, and one that comes twice finds the job taken.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import urlsplit

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

from capsight.core.errors import InputError

JOBS, CALLS = "capsight.jobs", "capsight.calls"
RUN_JOB, RUN_SHARD = "capsight.run_job", "capsight.run_shard"
ANSWER, PREPARE = "capsight.answer", "capsight.prepare"
TIMEOUT_SECONDS = 3.0

BROKER_ERRORS = (KombuError, RedisError, OSError)


class Broker:
    def __init__(self, url: str) -> None:
        self.name = _described(url)
        """For messages. It never holds a password."""
        self._app = Celery("capsight", set_as_current=False, fixups=[])
        self._app.conf.update(
            broker_read_url=url,
            broker_write_url=url,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "socket_connect_timeout": TIMEOUT_SECONDS,
                "socket_keepalive": True,
            },
            accept_content=["json"],
            task_serializer="json",
            task_ignore_result=True,
            task_acks_late=False,
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
        )

    def send(self, queue: str, task: str, arguments: Sequence[Sequence[object]]) -> None:
        """One message for each list of arguments. Raises one of `BROKER_ERRORS`, and soon."""
        brief = {"max_retries": 0, "socket_timeout": TIMEOUT_SECONDS}
        with self._app.connection_for_write(transport_options=brief) as connection:
            for each in arguments:
                self._app.send_task(
                    task, each, queue=queue, connection=connection, retry=False, ignore_result=True
                )

    def announce(self, task: str, ids: Sequence[int]) -> None:
        try:
            self.send(JOBS, task, [[id_] for id_ in ids])
        except BROKER_ERRORS as failure:
            said = "Cannot reach %s, so workers will find their work in the database: %s"
            logging.getLogger(__name__).warning(said, self.name, failure)

    def consume(
        self, queue: str, tasks: Mapping[str, Callable[..., None]], at_once: int, *, prefetch: int
    ) -> None:
        """Run `tasks` in threads for ever. `prefetch` is for each thread, and 0 means none."""
        for name, task in tasks.items():
            self._app.task(task, name=name, shared=False, lazy=False)
        self._app.conf.update(
            worker_disable_prefetch=not prefetch, worker_prefetch_multiplier=max(prefetch, 1)
        )
        self._app.set_default()  # The pool's threads look tasks up there.
        self._app.WorkController(
            queues=[queue],
            pool="threads",
            concurrency=at_once,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _described(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("redis", "rediss") and parts.hostname and int(parts.path[1:] or 0) >= 0:
            return f"Redis at {parts.hostname}:{parts.port or 6379}"
    except ValueError:
        pass
    raise InputError("CAPSIGHT_BROKER_URL must look like redis://:PASSWORD@HOST:6379/0.")
