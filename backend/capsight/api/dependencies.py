"""What routes are given: the home, and the user who asks."""

import hashlib
import os
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from capsight.api.schemas import LARGEST_ID
from capsight.services import access
from capsight.services.home import Home
from capsight.services.short_calls.calls import Models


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


def cookie_name(home: Home) -> str:
    """Browsers share cookies between a host's ports, so each home names its own."""
    return f"capsight-{hashlib.sha256(os.fsencode(home.path)).hexdigest()[:12]}"


def signed_in_user(
    request: Request,
    home: OpenHome,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> int:
    secret = bearer.credentials if bearer else request.cookies.get(cookie_name(home))
    user_id = access.identify(home, secret) if secret else None
    if user_id is None:
        raise HTTPException(
            401,
            "You are not signed in. Open the link that `capsight serve` printed.",
            {"WWW-Authenticate": "Bearer"},
        )
    return user_id


UserId = Annotated[int, Depends(signed_in_user)]
