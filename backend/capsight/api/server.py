"""Listening on a port, and serving until a signal says to stop."""

import errno
import gc
import socket
import ssl
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from capsight.api.site import Site
from capsight.core.errors import InputError
from capsight.services.logs import start_logging


def listen(site: Site) -> socket.socket:
    """Take the port before anything else starts, so that a taken one changes nothing."""
    family = socket.AF_INET6 if ":" in site.host else socket.AF_INET
    try:
        listener = socket.create_server((site.host, site.port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {site.port} is in use, perhaps by another Capsight. "
                "Stop that program, or choose another port with --port."
            ) from error
        raise InputError(
            f"Cannot listen on {site.host}, port {site.port}: {error.strerror}. "
            "Check --host and --port."
        ) from error
    # Connections inherit this. Without it, each answer's body waits some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI, site: Site) -> None:
        start_logging()
        config = uvicorn.Config(
            app,
            ssl_certfile=site.certificate,
            ssl_keyfile=site.key,
            access_log=False,  # It would record the sign-in link.
            log_config=None,
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_keep_alive=130,  # Longer than a proxy keeps an idle connection.
            timeout_graceful_shutdown=5,
        )
        try:
            config.load()
        except (ssl.SSLError, OSError) as error:
            raise InputError(
                f"Cannot use the certificate {site.certificate}: {error.strerror}. "
                "--certificate and --key must be PEM files that belong together."
            ) from error
        super().__init__(config)
        self._end_streams: Callable[[], None] = app.state.closing.set

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # A full collection would otherwise walk every library's objects, inside some request.
        gc.freeze()
        # A save gives the interpreter up at every query. Beside a busy thread, it would wait 5 ms
        # each time to get it back, while it holds the write lock.
        sys.setswitchinterval(0.0005)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._end_streams()
        await super().shutdown(sockets)
