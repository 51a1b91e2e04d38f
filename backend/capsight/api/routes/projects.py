"""Projects and their rounds."""

from fastapi import APIRouter

from capsight.api.dependencies import OpenHome, UserId
from capsight.services import overview
from capsight.services.views import ProjectListing, ProjectSummary, RoundView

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
