"""A log record and a count for every request."""

import logging
import secrets
import time
from dataclasses import dataclass

from fastapi import FastAPI, Request
from fastapi.routing import iter_route_contexts
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.contextvars import bind_contextvars, clear_contextvars

from capsight.api.dependencies import Caller
from capsight.api.meters import Meters

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
OTHER = "other"
"""Stands for any other method, and for the app's files and unknown addresses."""
POLLED = ("/api/health", "/api/metrics")
LONGEST_TEXT = 300


def record_requests(app: FastAPI) -> None:
    """Goes around all middleware, so that refusals and the answer to a bug are recorded too."""
    app.state.meters = Meters()
    inner = app.build_middleware_stack
    app.build_middleware_stack = lambda: Recorder(inner(), app)  # type: ignore[method-assign]


async def name_user(request: Request, caller: Caller) -> None:
    request.state.user = caller.name


@dataclass
class _Answer:
    status: int = 499
    """Proxies' number for a request that ended before it was answered."""
    seconds: float = 0.0
    """Until the headers, since a stream lasts as long as its page is open."""
    streams: bool = False
    failure: bytes = b""


class Recorder:
    """Records a route's template and never its address, whose path or query may hold a secret."""

    def __init__(self, inner: ASGIApp, app: FastAPI) -> None:
        self._inner = inner
        self._meters: Meters = app.state.meters
        self._templates = {id(one.route): one.path for one in iter_route_contexts(app.routes)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._inner(scope, receive, send)
            return
        started, answer, request_id = time.perf_counter(), _Answer(), secrets.token_hex(8)
        # It stays bound after this call, when the server logs a bug's traceback.
        clear_contextvars()
        bind_contextvars(request_id=request_id)

        async def watched_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["X-Request-ID"] = request_id
                answer.status, answer.seconds = message["status"], time.perf_counter() - started
                answer.streams = headers.get("content-type", "").startswith("text/event-stream")
                self._meters.streams.inc(answer.streams)
            elif answer.status >= 500 and not answer.failure:
                answer.failure = message.get("body", b"")[:LONGEST_TEXT]
            await send(message)

        try:
            await self._inner(scope, receive, watched_send)
        finally:
            self._meters.streams.dec(answer.streams)
            self._record(scope, answer)

    def _record(self, scope: Scope, answer: _Answer) -> None:
        method = scope["method"] if scope["method"] in METHODS else OTHER
        route = self._templates.get(id(scope.get("route"))) or OTHER
        self._meters.count(method, route, answer.status, answer.seconds)
        fields = {
            "method": method,
            "route": route,
            "status": answer.status,
            "ms": round(1000 * answer.seconds, 1),
            "user": scope.get("state", {}).get("user"),
            "project": scope.get("path_params", {}).get("project", "")[:LONGEST_TEXT] or None,
            "answer": answer.failure.decode(errors="replace") or None,
        }
        known = {name: value for name, value in fields.items() if value is not None}
        logging.getLogger(__name__).log(_level(route, answer.status), "Request", extra=known)


def _level(route: str, status: int) -> int:
    if status >= 500 and status != 503:  # 503 asks to come back, and is an everyday answer.
        return logging.ERROR
    return logging.DEBUG if route in POLLED and status == 200 else logging.INFO
