"""`capsight serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from capsight.cli.console import HomeOption, err, open_home, out

if TYPE_CHECKING:
    from socket import socket

    from capsight.api.site import Site
    from capsight.services.home import Home

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")]
NoBrowserFlag = Annotated[bool, typer.Option("--no-browser", help="Only print the sign-in link.")]


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but this machine's needs HTTPS.")
    ] = DEFAULT_HOST,
    port: PortOption = DEFAULT_PORT,
    no_browser: NoBrowserFlag = False,
    certificate: Annotated[
        Path | None, typer.Option(help="A PEM certificate chain, to serve HTTPS.")
    ] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's private key.")] = None,
    public_url: Annotated[
        str | None,
        typer.Option(help="The HTTPS address that people open: this server's, or its proxy's."),
    ] = None,
    processes: Annotated[
        int, typer.Option(min=1, max=64, help="How many processes answer requests.")
    ] = 1,
    home: HomeOption = None,
) -> None:
    """Start the browser app and a worker, and print a sign-in link."""
    run_server(
        open_home(home),
        host=host,
        port=port,
        open_browser=not no_browser,
        certificate=certificate,
        key=key,
        public_url=public_url,
        processes=processes,
    )


def run_server(
    home: "Home",
    *,
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    open_browser: bool,
    project: str | None = None,
    certificate: Path | None = None,
    key: Path | None = None,
    public_url: str | None = None,
    processes: int = 1,
) -> None:
    """Serve until Ctrl-C or SIGTERM. The sign-in link lands on `project`."""
    import signal
    import threading
    import webbrowser
    from contextlib import suppress
    from dataclasses import replace
    from functools import partial

    from capsight.api.app import NO_FRONT_END, create_app, has_front_end
    from capsight.api.processes import more_processes
    from capsight.api.routes.entrance import sign_in_link
    from capsight.api.server import Server, listen
    from capsight.api.site import Site
    from capsight.services.access import Purpose, invite_owner
    from capsight_workers.runners import runners_for

    site = Site(host, port, certificate, key, public_url)
    with listen(site) as listener, suppress(KeyboardInterrupt):
        site = replace(site, port=listener.getsockname()[1])
        # uvicorn repeats the signal that stopped it, which would end the process before its worker.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        beside = partial(serve_beside, home.path, home.database_url or "", site)
        with more_processes(processes - 1, beside, listener):
            app = create_app(home, site)
            server = Server(app, site)
            if not has_front_end():
                err.print(NO_FRONT_END)
            with runners_for(home) as app.state.models:
                out.print("Capsight is running. Ctrl-C stops it. Sign in with this link:")
                out.print(sign_in_link(site, invite_owner(home), project))
                if open_browser:
                    once = sign_in_link(site, invite_owner(home, Purpose.LAUNCH), project)
                    threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()
                server.run([listener])


def serve_beside(path: Path, database_url: str, site: "Site", listener: "socket") -> None:
    """What each further process does: it answers requests, and leaves jobs to the first."""
    import signal
    from contextlib import suppress

    from capsight.api.app import create_app
    from capsight.api.server import Server
    from capsight.services.home import Home
    from capsight_workers.runners import models_for

    home = Home(path, database_url)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), models_for(home) as models:
        Server(create_app(home, site, models=models), site).run([listener])
