"""What routes are given: the home, and the person who asks.

- Every route under /api needs a sign-in, and one with `{project}` in its path needs a member.
- A route that changes something declares `dependencies=[needs(Role.X)]` or `[needs_admin]`.
- A parameter `caller: Caller` has `id`, `name`, `admin`, `role` and `may(role)`.
- A stream ends once `await still_admitted(request)` is false. It may ask as often as it likes.
"""

import time
from typing import Annotated

from fastapi import Depends, Path, Query, Request, params
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from capsight.api.cookies import cookie_name
from capsight.api.schemas import LARGEST_ID
from capsight.core.errors import ForbiddenError, NotFoundError, NotSignedInError
from capsight.core.words import Role
from capsight.services import access
from capsight.services.home import Home
from capsight.services.short_calls.calls import Models

RECHECK_SECONDS = 2.0
EXPECTED_USER = "Capsight-User"
"""A page sends its user's id, so that its unsaved edits never count as the next person's."""


async def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


async def _models(request: Request) -> Models:
    models: Models = request.app.state.models
    return models


OpenHome = Annotated[Home, Depends(_home)]
ShortCalls = Annotated[Models, Depends(_models)]
PathId = Annotated[int, Path(ge=0, le=LARGEST_ID)]
QueryId = Annotated[int | None, Query(ge=0, le=LARGEST_ID)]
Offset = Annotated[int, Query(ge=0, le=LARGEST_ID)]


async def _secret(
    request: Request,
    home: OpenHome,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    return bearer.credentials if bearer else request.cookies.get(cookie_name(home), "")


Secret = Annotated[str, Depends(_secret)]


def admitted(request: Request, home: OpenHome, secret: Secret) -> access.Person:
    """Somebody else's project gets the same answer as one that does not exist."""
    project = request.path_params.get("project")
    person = access.recognise(home, secret, project) if secret else None
    if person is None:
        raise NotSignedInError("You are not signed in. Sign in, or send an API token.")
    if request.headers.get(EXPECTED_USER, str(person.id)) != str(person.id):
        raise NotSignedInError("Somebody else has signed in in this browser. Sign in again.")
    if project is not None and person.role is None:
        raise NotFoundError(
            f'You have no project called "{project}". Check the name, or ask its owner to '
            "invite you."
        )
    request.state.secret, request.state.admitted_at = secret, time.monotonic()
    request.state.caller = person
    return person


Caller = Annotated[access.Person, Depends(admitted)]


async def still_admitted(request: Request) -> bool:
    """False once the caller is signed out, disabled or no longer a member."""
    if time.monotonic() - request.state.admitted_at >= RECHECK_SECONDS:
        try:
            await run_in_threadpool(admitted, request, await _home(request), request.state.secret)
        except (NotSignedInError, NotFoundError):
            return False
    return True


async def _user_id(caller: Caller) -> int:
    return caller.id


UserId = Annotated[int, Depends(_user_id)]


def needs(role: Role) -> params.Depends:
    async def check(caller: Caller) -> None:
        if not caller.may(role):
            raise ForbiddenError(
                f"This needs the role {role}, and yours is {caller.role}. "
                "An owner of the project can change your role."
            )

    return params.Depends(check)


async def _administrator(caller: Caller) -> None:
    if not caller.admin:
        raise ForbiddenError("Only an administrator of this server may do this.")


needs_admin = params.Depends(_administrator)


async def _in_person(caller: Caller) -> None:
    if caller.by_api_token:
        raise ForbiddenError("An API token cannot give anybody access. Sign in to do this.")


needs_person = params.Depends(_in_person)
"""For what would let a token's holder stay in after it has expired or been revoked."""
