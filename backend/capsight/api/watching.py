"""One watcher for each project that has an open stream in this process.

The database is all that processes share, so the watcher polls it, and encodes each event once for
all of its streams. It keeps only the newest state. A stream that has fallen behind reads the
decisions that it lacks from the log, so a slow reader costs no memory and misses nothing.
"""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable

from fastapi.concurrency import run_in_threadpool
from fastapi.sse import format_sse_event

from capsight.core.errors import CapsightError
from capsight.services.home import Home
from capsight.services.live.changes import changes_of
from capsight.services.live.log import decisions_after
from capsight.services.live.presence import present_in
from capsight.services.live.views import DecisionNews
from capsight.services.overview import ProjectWatch
from capsight.services.projects import find_project
from capsight.services.views import View

LOG_SECONDS = 0.2
STATE_SECONDS = 0.4
LONGEST_WAIT = 2.0
"""A stream wakes this often at least, to see whether its reader may still listen."""
PING_SECONDS = 15.0
PING = format_sse_event(comment="ping")

log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, home: Home, project_name: str, closing: threading.Event) -> None:
        self._home, self._name, self._closing = home, project_name, closing
        self._summary = ProjectWatch(home, project_name, paced=True)
        self._project_id = 0
        self._states: dict[str | None, bytes] = {}
        """The newest event of each name."""
        self._last_id: int | None = None
        self._step: tuple[int | None, bytes] = (None, b"")
        """The newest `decisions` event, after the id that it continues from."""
        self._state_due = 0.0
        self._news = asyncio.get_running_loop().create_future()
        self._streams = 0
        self._task = asyncio.create_task(self._run())

    @property
    def ended(self) -> bool:
        return self._task.done() or bool(self._task.cancelling())

    async def stream(
        self, after: int | None, admitted: Callable[[], Awaitable[bool]]
    ) -> AsyncGenerator[bytes]:
        """The state at once, and the decisions since the id `after`. Then whatever changes."""
        sent: dict[str | None, bytes] = {}
        spoke = time.monotonic()
        self._streams += 1
        try:
            while not self.ended and await admitted():
                news, events = self._news, b""
                if self._last_id is not None:
                    states, last_id, (start, step) = self._states, self._last_id, self._step
                    events = b"".join(e for name, e in states.items() if sent.get(name) != e)
                    sent = dict(states)
                    if after is not None and after > last_id and await self._is_unknown(after):
                        after = None
                    if after is None or after < last_id:
                        events += step if after == start else await self._missed(after, last_id)
                        after = last_id
                if events or time.monotonic() - spoke > PING_SECONDS:
                    yield events or PING
                    spoke = time.monotonic()
                await asyncio.wait([news], timeout=LONGEST_WAIT)
        except CapsightError:
            return  # The database is away. The reader connects again, and is told so.
        finally:
            self._streams -= 1
            if not self._streams:
                self._task.cancel()

    async def _is_unknown(self, after: int) -> bool:
        """Whether the log itself ends before this id, as it may once a backup was restored."""

        def read() -> int:
            with self._home.db.read() as session:
                return decisions_after(session, self._project_id, None).last_id

        return after > await run_in_threadpool(read)

    async def _missed(self, after: int | None, until: int) -> bytes:
        def read() -> bytes:
            with self._home.db.read() as session:
                return _decisions(decisions_after(session, self._project_id, after, until))

        if after is None:
            return _decisions(DecisionNews(last_id=until, items=[], whole=False))
        return await run_in_threadpool(read)

    async def _run(self) -> None:
        try:
            self._project_id = await run_in_threadpool(self._find)
            await self._count()
            # Apart, so that counting a large project never delays a decision.
            async with asyncio.TaskGroup() as group:
                group.create_task(self._repeat(self._follow, LOG_SECONDS))
                group.create_task(self._repeat(self._count, STATE_SECONDS))
        except* CapsightError:
            pass  # The streams end, and their readers learn why when they connect again.
        except* Exception:
            log.exception("Watching a project failed")
        finally:
            self._wake()

    async def _repeat(self, step: Callable[[], Awaitable[None]], seconds: float) -> None:
        while not self._closing.is_set():
            await step()
            await asyncio.sleep(seconds)

    def _find(self) -> int:
        with self._home.db.read() as session:
            return find_project(session, self._name).id

    async def _count(self) -> None:
        self._show({None: await run_in_threadpool(self._summary.summary)})

    async def _follow(self) -> None:
        news, states = await run_in_threadpool(self._read)
        self._show(states)
        if news.last_id != self._last_id:
            self._step, self._last_id = (self._last_id, _decisions(news)), news.last_id
            self._wake()

    def _read(self) -> tuple[DecisionNews, dict[str | None, View]]:
        states: dict[str | None, View] = {}
        with self._home.db.read() as session:
            if time.monotonic() >= self._state_due:
                self._state_due = time.monotonic() + STATE_SECONDS
                states["presence"] = present_in(session, self._project_id)
                states["changes"] = changes_of(session, self._project_id)
            return decisions_after(session, self._project_id, self._last_id), states

    def _show(self, states: dict[str | None, View]) -> None:
        for name, state in states.items():
            event = format_sse_event(data_str=state.model_dump_json(), event=name)
            if event != self._states.get(name):
                self._states[name] = event
                self._wake()

    def _wake(self) -> None:
        self._news.set_result(None)
        self._news = asyncio.get_running_loop().create_future()


def _decisions(news: DecisionNews) -> bytes:
    data = news.model_dump_json()
    return format_sse_event(data_str=data, event="decisions", id=str(news.last_id))
