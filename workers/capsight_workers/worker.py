"""`capsight worker`: a slot for each GPU, Celery feeding them, and a process for short calls."""

import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from capsight.core.errors import ConflictError
from capsight.services import workforce
from capsight.services.home import Home
from capsight.services.lifelines import lifeline
from capsight.services.workforce import Place
from capsight_workers.broker import JOBS, RUN_JOB, RUN_SHARD, Broker
from capsight_workers.children import Keeper, Process, spawn
from capsight_workers.gpus import VISIBLE, Gpu, reserved
from capsight_workers.local_models import MODELS
from capsight_workers.presence import present
from capsight_workers.slots import Order, Slot


def run_worker(
    home: Home, url: str, gpus: Sequence[Gpu], started: Callable[[list[Place]], None]
) -> None:
    """Work until interrupted. Without `gpus` there is one slot, on the CPU."""
    broker, ousted = Broker(url), threading.Event()
    with ExitStack() as stack:
        name = stack.enter_context(lifeline())
        free = stack.enter_context(reserved(gpus, workforce.places_taken(home)))
        places = [Place(gpu.id, gpu.model) for gpu in free] or [Place(name)]
        stack.enter_context(present(home, name, places, ousted.set))

        shared = home.child_environment() | {"CAPSIGHT_BROKER_URL": url}
        selectors = [gpu.selector for gpu in free] or [""]
        environments = [shared | {VISIBLE: selector} for selector in selectors]
        orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        for environment in environments:
            stack.enter_context(Slot(home, orders, environment))
        stack.enter_context(_Calls(environments[0]))
        closed = threading.Event()
        stack.callback(closed.set)
        threading.Thread(
            target=_feed, args=[broker, orders, len(places), closed], daemon=True
        ).start()

        started(places)
        while not ousted.wait(1):  # A wait without an end would not see Ctrl-C on Windows.
            pass
    raise ConflictError("Another worker took a GPU while this one could not be heard.")


def _feed(
    broker: Broker, orders: queue.SimpleQueue[Order], slots: int, closed: threading.Event
) -> None:
    """A task lasts as long as its work, so Celery takes a message only when a slot is free."""

    def hand_on(**naming: int) -> None:
        orders.put(order := Order(naming))
        while not closed.is_set() and not order.over.wait(0.5):
            pass

    def run_job(job_id: int) -> None:
        hand_on(job_id=int(job_id))

    def run_shard(shard_id: int) -> None:
        hand_on(shard_id=int(shard_id))

    broker.consume(JOBS, {RUN_JOB: run_job, RUN_SHARD: run_shard}, slots, prefetch=0)


class _Calls(Keeper):
    def __init__(self, environment: dict[str, str]) -> None:
        super().__init__()
        self._environment = environment

    def start(self) -> Process:
        return spawn("call_consumer", MODELS, environment=self._environment)
