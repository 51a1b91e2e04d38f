"""More API processes on one listening socket. They share nothing else but the home."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from capsight.api.meters import counting_together, forget_process

LOOK_SECONDS = 1.0
STOP_SECONDS = 10.0

Serve = Callable[[socket.socket], None]


@contextmanager
def more_processes(count: int, serve: Serve, listener: socket.socket) -> Iterator[None]:
    """Inside the block, `count` processes run `serve`, and one that dies is replaced.

    They end with this process, even after `kill -9`. `serve` must pickle.
    """
    if not count:
        yield
        return
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep, args=[count, serve, listener, stopping], daemon=True)
    with counting_together():
        keeper.start()
        try:
            yield
        finally:
            stopping.set()
            keeper.join()


def _keep(count: int, serve: Serve, listener: socket.socket, stopping: threading.Event) -> None:
    spawning = multiprocessing.get_context("spawn")
    children: list[BaseProcess] = []
    while not stopping.is_set():
        for dead in [child for child in children if not child.is_alive()]:
            children.remove(dead)
            forget_process(dead.pid or 0)
            if dead.exitcode:
                logging.getLogger(__name__).warning(
                    "An API process ended with exit code %d, and is being replaced.", dead.exitcode
                )
        while len(children) < count:
            children.append(spawning.Process(target=_run, args=[serve, listener]))
            children[-1].start()
        stopping.wait(LOOK_SECONDS)
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()


def _run(serve: Serve, listener: socket.socket) -> None:
    os.setpgid(0, 0)  # Ctrl-C is for the first process, which then stops the others.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    serve(listener)


def _end_with_parent() -> None:
    """At once, so that the port is free for the next server."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGKILL)
