"""What only the server's administrators may do: look after accounts, and import from its disks."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from capsight.api.dependencies import OpenHome, PathId, needs_admin, needs_person
from capsight.api.schemas import Body
from capsight.core.words import Split
from capsight.services import server_imports
from capsight.services.accounts import people, signing_in
from capsight.services.accounts.views import PersonView, ResetLink
from capsight.services.home import Environment
from capsight.services.server_imports import JobAccount

Line = Annotated[str, Field(min_length=1, max_length=4096)]

router = APIRouter(prefix="/admin", dependencies=[needs_admin])


class PersonIn(Body):
    """What is left out stays as it is."""

    admin: bool | None = None
    disabled: bool | None = None


class ImportIn(Body):
    project: Line
    """It is made if it is new."""
    paths: Annotated[list[Line], Field(min_length=1, max_length=1000)]
    """Absolute paths on the server: images, folders, and COCO files of boxes or captions."""
    split: Split | None = None
    labels: list[Line] | None = None


@router.get("/people")
def list_people(home: OpenHome) -> list[PersonView]:
    return people.list_people(home)


@router.patch("/people/{name}", dependencies=[needs_person])
def change_person(home: OpenHome, name: str, change: PersonIn) -> PersonView:
    """409 for the last administrator."""
    return people.change_person(home, name, admin=change.admin, disabled=change.disabled)


@router.post("/people/{name}/reset-link", dependencies=[needs_person])
def make_reset_link(request: Request, home: OpenHome, name: str) -> ResetLink:
    return signing_in.make_reset_link(home, name, request.app.state.site.url)


@router.post("/people/{name}/sign-out", status_code=204)
def sign_out_person(home: OpenHome, name: str) -> None:
    signing_in.sign_out_everywhere(home, name)


@router.get("/import-roots")
def list_import_roots() -> list[str]:
    return [str(root) for root in server_imports.roots_in(Environment().import_roots)]


@router.post("/imports")
def start_import(home: OpenHome, asked: ImportIn) -> JobAccount:
    """403 for a path that is not under an import root."""
    roots = server_imports.roots_in(Environment().import_roots)
    return server_imports.start(home, asked.project, asked.paths, roots, asked.split, asked.labels)


@router.get("/jobs/{job_id}")
def get_job_account(home: OpenHome, job_id: PathId) -> JobAccount:
    """Any job, with the whole paths in its error, and an import's report."""
    return server_imports.account_of(home, job_id)
