"""Starting, watching and cancelling an update."""

from fastapi import APIRouter

from capsight.api.dependencies import OpenHome, PathId
from capsight.services import jobs
from capsight.services.views import JobView

router = APIRouter(prefix="/projects/{project}/jobs")


@router.post("")
def start_update(home: OpenHome, project: str) -> JobView:
    """Train a new round. While one is queued or running, that job is returned."""
    return jobs.start_training(home, project)


@router.get("/{job_id}")
def get_job(home: OpenHome, project: str, job_id: PathId) -> JobView:
    return jobs.get_job(home, project, job_id)


@router.post("/{job_id}/cancel")
def cancel_job(home: OpenHome, project: str, job_id: PathId) -> JobView:
    """A running job stops at its next step. A finished job is left as it is."""
    return jobs.cancel_job(home, project, job_id)
