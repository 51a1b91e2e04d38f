"""The application factory."""

import asyncio
import threading
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import PlainTextResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from capsight.api import hashing
from capsight.api.dependencies import admitted
from capsight.api.errors import explain_errors
from capsight.api.guard import LARGEST_BODY, Guard
from capsight.api.recording import name_user, record_requests
from capsight.api.routes import (
    account,
    administration,
    asking,
    entrance,
    grid,
    images,
    jobs,
    labels,
    live,
    members,
    metrics,
    projects,
    rounds,
    search,
    second_look,
    sessions,
    snap,
    team,
    words,
    workbench,
)
from capsight.api.schemas import Problem
from capsight.api.site import Site
from capsight.services.home import Home
from capsight.services.short_calls.calls import Models, NoModels

STATIC = Path(__file__).parent / "static"
NO_FRONT_END = (
    "This copy of Capsight was installed without its browser app, so only the API works. "
    "Install it again with HATCH_BUILD_NO_HOOKS unset."
)


def create_api() -> FastAPI:
    """The routes alone, which need no home to describe themselves."""
    app = FastAPI(
        title="Capsight",
        openapi_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={"default": {"model": Problem, "description": "Refused or failed"}},
    )
    app.include_router(entrance.router)
    for routes in (
        account,
        administration,
        members,
        projects,
        asking,
        images,
        jobs,
        labels,
        live,
        metrics,
        workbench,
        grid,
        words,
        search,
        snap,
        rounds,
        second_look,
        sessions,
        team,
    ):
        app.include_router(
            routes.router, prefix="/api", dependencies=[Depends(admitted), Depends(name_user)]
        )
    return app


def create_app(
    home: Home, site: Site, static: Path = STATIC, models: Models | None = None
) -> FastAPI:
    """Setting the event `app.state.closing` ends every open stream."""
    app = create_api()
    app.state.home, app.state.site, app.state.closing = home, site, threading.Event()
    app.state.models = models or NoModels()
    app.state.hashing = asyncio.Semaphore(hashing.AT_ONCE)
    explain_errors(app)
    record_requests(app)
    app.add_middleware(RequestBodyLimitMiddleware, LARGEST_BODY)  # For bodies sent in chunks.
    app.add_middleware(Guard, site=site)
    if has_front_end(static):
        app.frontend("/", directory=static, fallback=None)
    else:
        app.add_route("/", lambda request: PlainTextResponse(NO_FRONT_END, 503))
    return app


def has_front_end(static: Path = STATIC) -> bool:
    return (static / "index.html").is_file()
