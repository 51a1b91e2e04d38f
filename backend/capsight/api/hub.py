"""One API process's part in what is live: its watchers, and presence on its way to the store."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool

from capsight.api.watching import Watcher
from capsight.core.errors import CapsightError
from capsight.services.home import Home
from capsight.services.live.presence import Sighting, note_sightings

GATHER_SECONDS = 0.4
"""However many people move, a process writes no more often than this."""


class Hub:
    """Use it only from the event loop."""

    def __init__(self, home: Home, closing: threading.Event) -> None:
        self._home, self._closing = home, closing
        self._watchers: dict[str, Watcher] = {}
        self._sightings: dict[tuple[str, int, str], Sighting] = {}
        self._writer: asyncio.Task[None] | None = None

    async def stream(
        self, project: str, after: int | None, admitted: Callable[[], Awaitable[bool]]
    ) -> AsyncIterator[bytes]:
        if project not in self._watchers or self._watchers[project].ended:
            self._watchers[project] = Watcher(self._home, project, self._closing)
        async with aclosing(self._watchers[project].stream(after, admitted)) as stream:
            async for events in stream:
                yield events

    def sight(self, sighting: Sighting) -> None:
        self._sightings[sighting.project, sighting.user_id, sighting.tab] = sighting
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())

    async def _write(self) -> None:
        while self._sightings:
            gathered, self._sightings = list(self._sightings.values()), {}
            with suppress(CapsightError):  # Each tab says it again before long.
                await run_in_threadpool(note_sightings, self._home, gathered)
            await asyncio.sleep(GATHER_SECONDS)


async def _hub(request: Request) -> Hub:
    state = request.app.state
    if not hasattr(state, "hub"):
        state.hub = Hub(state.home, state.closing)
    hub: Hub = state.hub
    return hub


OwnHub = Annotated[Hub, Depends(_hub)]
