"""What Prometheus scrapes."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from capsight.api.dependencies import OpenHome, needs_admin
from capsight.services.vitals import vitals

router = APIRouter()


@router.get("/metrics", dependencies=[needs_admin], response_class=PlainTextResponse)
def get_metrics(request: Request, home: OpenHome) -> PlainTextResponse:
    """In Prometheus's text format, summed over the server's processes."""
    page = request.app.state.meters.page(vitals(home))
    return PlainTextResponse(page, media_type=CONTENT_TYPE_PLAIN_0_0_4)
