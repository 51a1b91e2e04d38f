"""Projects, their rounds and their changes."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from capsight.api.dependencies import OpenHome, UserId, still_admitted
from capsight.services import overview
from capsight.services.views import ProjectListing, ProjectSummary, RoundView

POLL_SECONDS = 0.4

router = APIRouter(prefix="/projects")


@router.get("")
def list_projects(home: OpenHome, user: UserId) -> list[ProjectListing]:
    """Those of which the caller is a member."""
    return overview.list_projects(home, user)


@router.get("/{project}")
def get_project(home: OpenHome, project: str) -> ProjectSummary:
    return overview.ProjectWatch(home, project).summary()


@router.get("/{project}/rounds")
def list_rounds(home: OpenHome, project: str) -> list[RoundView]:
    """Oldest first."""
    return overview.list_rounds(home, project)


def _watch(home: OpenHome, project: str) -> overview.ProjectWatch:
    watch = overview.ProjectWatch(home, project)
    watch.summary()  # An unknown project is refused while the answer can still have a status.
    return watch


@router.get("/{project}/events", response_class=EventSourceResponse)
async def watch_project(
    request: Request, watch: Annotated[overview.ProjectWatch, Depends(_watch)]
) -> AsyncIterator[ProjectSummary]:
    """Unnamed events: the project's summary at once, and again whenever it changes."""
    sent = None
    while True:
        if (summary := await run_in_threadpool(watch.summary)) != sent:
            yield summary
            sent = summary
        await asyncio.sleep(POLL_SECONDS)
        if request.app.state.closing.is_set() or not await still_admitted(request):
            return
