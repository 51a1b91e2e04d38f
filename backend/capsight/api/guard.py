"""What is checked before any route runs, and the headers that every answer carries."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from capsight.api.errors import problem
from capsight.api.site import Site

LARGEST_BODY = 1024 * 1024

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src-attr 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    # To a cookie, a page on another port of this machine is the same site.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                is_data = scope["path"].startswith(("/api/", "/sign-in"))
                headers.setdefault("Cache-Control", "no-store" if is_data else "no-cache")
            await send(message)

        answer = self._refusal(Headers(scope=scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> Response | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._site.knows_host(host):
            return problem(
                400,
                "This server does not answer to that name. Open the link that `capsight serve` "
                "printed, or start it with --public-url.",
            )
        if origin is not None and not self._site.knows_origin(origin, host):
            return problem(403, "Pages of other sites may not use this server.")
        length = headers.get("content-length", "")
        if length.isdecimal() and float(length) > LARGEST_BODY:
            return problem(413, f"The request is too large. The limit is {LARGEST_BODY:,} bytes.")
        return None
