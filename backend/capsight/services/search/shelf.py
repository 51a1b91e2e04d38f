"""Keeping what took long to read, for as long as its key stays the same."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")


class Shelf(Generic[T]):
    """Unlike a cached function, it lets a caller fill it from its own transaction.

    A second transaction inside the first could wait on a writer that waits on the first.
    """

    def __init__(self, size: int) -> None:
        self._place: Callable[[Hashable], list[T]] = lru_cache(size)(lambda key: [])

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        place = self._place(key)
        if not place:
            place.append(make())
        return place[0]
