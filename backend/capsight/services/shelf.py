"""Keeping what took long to read, in one process, for as long as it stays true."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock, RLock
from typing import Generic, TypeVar

from sqlalchemy.orm import Session

T = TypeVar("T")

PROJECTS = 8
"""How many projects a process holds in memory. The one that was used longest ago makes room."""


@dataclass
class _Place(Generic[T]):
    lock: RLock = field(default_factory=RLock)
    held: tuple[Hashable, T] | None = None


class Shelf(Generic[T]):
    """One value for each owner, such as a project. A new stamp replaces the value.

    Stamps come from the database or the disk, so every process notices a change by itself.
    """

    def __init__(self, owners: int = PROJECTS) -> None:
        self._place: Callable[[Hashable], _Place[T]] = lru_cache(owners)(lambda owner: _Place())
        self._finding = Lock()

    def get(self, owner: Hashable, stamp: Hashable, make: Callable[[], T]) -> T:
        """One caller makes a missing value while the others wait.

        If callers are in a transaction, `make` must use that one. A second could wait on a writer
        that waits on the first.
        """
        with self._finding:
            place = self._place(owner)
        with place.lock:
            if place.held is None or place.held[0] != stamp:
                place.held = None  # Two at once would double the memory.
                place.held = (stamp, make())
            return place.held[1]


def owner_of(session: Session, project_id: int) -> Hashable:
    """Names a project among those of every database that the process has open."""
    return (session.get_bind().engine.pool, project_id)
