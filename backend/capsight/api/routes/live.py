"""A project's events, and saying where one is."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request
from fastapi.responses import StreamingResponse
from fastapi.sse import EventSourceResponse
from pydantic import Field

from capsight.api.dependencies import QueryId, UserId, needs, still_admitted
from capsight.api.hub import OwnHub
from capsight.api.schemas import LARGEST_ID, Body, Id, RequestKey
from capsight.core.words import Role
from capsight.services.live.presence import Sighting
from capsight.services.live.views import ChangeNews, DecisionNews, PresenceNews
from capsight.services.views import ProjectSummary

EVENTS: dict[int | str, dict[str, Any]] = {
    200: {
        "model": ProjectSummary | DecisionNews | PresenceNews | ChangeNews,
        "description": "Server-sent events, each with one of these as its data",
    }
}

router = APIRouter(prefix="/projects/{project}")


class Events(StreamingResponse):
    """Already encoded, which FastAPI's own class for events would do again for each stream."""

    media_type = EventSourceResponse.media_type


class WhereaboutsIn(Body):
    tab: RequestKey
    """Chosen by the client, and the same for as long as it is open."""
    screen: Annotated[str, Field(pattern=r"^[a-z]{1,20}$")] | None = None
    """Without one, the tab has left."""
    image_id: Id | None = None


@router.get("/events", response_class=Events, responses=EVENTS)
async def watch_project(
    request: Request,
    hub: OwnHub,
    project: str,
    after: QueryId = None,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_ID)] = None,
) -> Events:
    """Unnamed events: the project's summary at once, and again whenever it changes.

    `presence` and `changes` come likewise. `decisions` lists those after the id in `Last-Event-ID`
    or `after`. The stream ends when the caller loses access.
    """
    start = after if last_event_id is None else last_event_id
    events = hub.stream(project, start, partial(still_admitted, request))
    return Events(events, headers={"X-Accel-Buffering": "no"})


@router.put("/presence", status_code=204, dependencies=[needs(Role.VIEWER)])
async def say_whereabouts(hub: OwnHub, user: UserId, project: str, place: WhereaboutsIn) -> None:
    """It holds for 45 seconds."""
    hub.sight(Sighting(project, user, place.tab, place.screen, place.image_id))
