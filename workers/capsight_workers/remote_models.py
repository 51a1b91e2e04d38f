"""Short model calls through the broker, from any API process to any worker."""

import uuid
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Semaphore
from typing import Self

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from capsight.core.errors import ModelError, NotReadyError
from capsight.services import workforce
from capsight.services.home import Home
from capsight.services.short_calls.calls import Call
from capsight_workers.broker import ANSWER, BROKER_ERRORS, CALLS, PREPARE, TIMEOUT_SECONDS, Broker
from capsight_workers.local_models import BUSY, MOST_WAITING, PATIENCE_SECONDS
from capsight_workers.model_process import Report

WAIT_SECONDS = PATIENCE_SECONDS + 2
"""Longer than a worker waits, so that its account of the delay gets here."""


def replies(url: str) -> Redis:
    """A call's `Report` is pushed on a list of its own, which the caller pops."""
    return Redis.from_url(
        url,
        socket_connect_timeout=TIMEOUT_SECONDS,
        socket_timeout=WAIT_SECONDS + TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 1),
    )


class RemoteModels:
    """`Models` inside `with`."""

    def __init__(self, home: Home, url: str) -> None:
        self._home, self._broker, self._replies = home, Broker(url), replies(url)
        self._places, self._hints = Semaphore(MOST_WAITING), Semaphore(MOST_WAITING)
        self._line = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._line.shutdown(cancel_futures=True)
        self._replies.close()

    def ask(self, call: Call) -> list[float]:
        if not workforce.workers(self._home):
            raise ModelError("No worker is running. Start `capsight worker`, then try again.")
        reply = None
        if self._places.acquire(blocking=False):
            try:
                key = f"capsight.reply.{uuid.uuid4().hex}"
                self._broker.send(CALLS, ANSWER, [[call.model_dump_json(), key]])
                reply = self._replies.blpop([key], WAIT_SECONDS)
            except BROKER_ERRORS as error:
                raise ModelError(
                    f"Cannot reach {self._broker.name}. Check that it is running, then try again."
                ) from error
            finally:
                self._places.release()
        if reply is None:
            raise NotReadyError(f"{BUSY}. Try again in a moment.")
        return Report.model_validate_json(reply[1]).outcome()

    def hint(self, call: Call, asker: Hashable) -> None:
        if self._hints.acquire(blocking=False):
            sending = self._line.submit(self._send_hint, call, str(asker))
            sending.add_done_callback(lambda _: self._hints.release())

    def _send_hint(self, call: Call, asker: str) -> None:
        with suppress(*BROKER_ERRORS):
            if workforce.workers(self._home):
                self._broker.send(CALLS, PREPARE, [[call.model_dump_json(), asker]])
