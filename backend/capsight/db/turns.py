"""Whose turn it is, among the threads of one process.

The database's own locks keep transactions apart. Waiting here first is cheaper: a thread wakes the
moment that it may go on, and holds no connection meanwhile.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from capsight.db import backend

COURTESY_SECONDS = 0.25
"""The longest that readers and writers of a file make way for each other."""


class Turns:
    """Writers go one at a time, in the order in which they came. Others go `most` at a time.

    In `phases`, readers also let all waiting writers go first. SQLite without WAL cannot commit
    while anyone reads, so a reader between each two writers would cost each writer a whole read.
    """

    def __init__(self, name: str, *, most: int | None = None, phases: bool = False) -> None:
        self._name, self._most, self._phases = name, most, phases
        self._changed = threading.Condition()
        self._writers: deque[object] = deque()
        self._others = 0
        self._depths: Counter[int] = Counter()

    @contextmanager
    def writer(self) -> Iterator[None]:
        ticket = object()
        try:
            with self._changed:
                self._writers.append(ticket)
                self._wait_for(lambda: self._writers[0] is ticket)
                if self._phases:
                    self._changed.wait_for(lambda: not self._others, COURTESY_SECONDS)
            with self._inside():
                yield
        finally:
            with self._changed:
                self._writers.remove(ticket)
                self._changed.notify_all()

    @contextmanager
    def other(self) -> Iterator[None]:
        if threading.get_ident() in self._depths:  # It would wait for its own transaction.
            yield
            return
        with self._changed:
            if self._phases:
                self._changed.wait_for(lambda: not self._writers, COURTESY_SECONDS)
            self._wait_for(lambda: self._most is None or self._others < self._most)
            self._others += 1
        try:
            with self._inside():
                yield
        finally:
            with self._changed:
                self._others -= 1
                self._changed.notify_all()

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        if not self._changed.wait_for(condition, backend.BUSY_SECONDS):
            raise backend.kept_busy(self._name)

    @contextmanager
    def _inside(self) -> Iterator[None]:
        thread = threading.get_ident()
        with self._changed:
            self._depths[thread] += 1
        try:
            yield
        finally:
            with self._changed:
                self._depths -= Counter([thread])
