"""Projects, their rounds and their changes."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from capsight.api.dependencies import OpenHome
from capsight.services.views import ProjectListing, ProjectSummary, RoundView

POLL_SECONDS = 0.4

router = APIRouter(prefix="/projects")


@router.get("")
def list_projects(home: OpenHome) -> list[ProjectListing]:
    raise NotImplementedError


@router.get("/{project}")
def get_project(home: OpenHome, project: str) -> ProjectSummary:
    raise NotImplementedError


@router.get("/{project}/rounds")
def list_rounds(home: OpenHome, project: str) -> list[RoundView]:
    """Oldest first."""
    raise NotImplementedError


@router.get("/{project}/events", response_class=EventSourceResponse)
async def watch_project(home: OpenHome, project: str) -> AsyncIterator[ProjectSummary]:
    """Unnamed events: the project's summary at once, and again whenever it changes."""
    yield get_project(home, project)
