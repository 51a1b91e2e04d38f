"""How long work reports on itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the units done and their total. It may raise to stop the work."""


def silent(stage: str, done: int, total: int) -> None:
    """A `Progress` that shows nothing."""


def tracked(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield `items`, reporting each one. An empty stage is not reported."""
    if len(items):
        progress(stage, 0, len(items))
    for done, item in enumerate(items, start=1):
        yield item
        progress(stage, done, len(items))
