"""Starting, watching and cancelling an update."""

from fastapi import APIRouter

from capsight.api.dependencies import OpenHome, PathId
from capsight.services.views import JobView

router = APIRouter(prefix="/projects/{project}/jobs")


@router.post("")
def start_update(home: OpenHome, project: str) -> JobView:
    """Train a new round. While one is queued or running, that job is returned."""
    raise NotImplementedError


@router.get("/{job_id}")
def get_job(home: OpenHome, project: str, job_id: PathId) -> JobView:
    raise NotImplementedError


@router.post("/{job_id}/cancel")
def cancel_job(home: OpenHome, project: str, job_id: PathId) -> JobView:
    """A running job stops at its next step. A finished job is left as it is."""
    raise NotImplementedError
