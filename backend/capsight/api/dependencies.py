"""What routes are given."""

from typing import Annotated

from fastapi import Depends, Path, Request

from capsight.api.schemas import LARGEST_ID
from capsight.services.home import Home


async def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


OpenHome = Annotated[Home, Depends(_home)]
PathId = Annotated[int, Path(ge=0, le=LARGEST_ID)]
