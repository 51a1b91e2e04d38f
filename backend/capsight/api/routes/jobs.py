"""Starting, watching and cancelling an update or a tuning."""

from fastapi import APIRouter

from capsight.api.dependencies import OpenHome, PathId, needs
from capsight.core.words import JobKind, Role
from capsight.services import jobs
from capsight.services.history.tunings import TuningView, last_tuning
from capsight.services.views import JobView

router = APIRouter(prefix="/projects/{project}")


@router.post("/jobs", dependencies=[needs(Role.REVIEWER)])
def start_update(home: OpenHome, project: str) -> JobView:
    """Train a new round. While one is queued or running, that job is returned."""
    return jobs.start_job(home, project)


@router.get("/jobs/{job_id}")
def get_job(home: OpenHome, project: str, job_id: PathId) -> JobView:
    return jobs.get_job(home, project, job_id)


@router.post("/jobs/{job_id}/cancel", dependencies=[needs(Role.REVIEWER)])
def cancel_job(home: OpenHome, project: str, job_id: PathId) -> JobView:
    """A running job stops at its next step. A finished job is left as it is."""
    return jobs.cancel_job(home, project, job_id)


@router.post("/tuning", dependencies=[needs(Role.OWNER)])
def start_tuning(home: OpenHome, project: str) -> JobView:
    """Try values of α1, α2 and the silver threshold, and keep the best for the next update."""
    return jobs.start_job(home, project, JobKind.TUNE)


@router.get("/tuning")
def get_tuning(home: OpenHome, project: str) -> TuningView | None:
    return last_tuning(home, project)
