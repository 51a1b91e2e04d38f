"""Keeping one person's work from being saved under another's name.

All tabs of a browser share one cookie, so whose it is can change while a page still has work to
send. The page therefore says whose work it is.
"""

from fastapi import HTTPException, Request

from capsight.api.dependencies import Caller

HEADER = "Capsight-User"


async def as_meant(request: Request, caller: Caller) -> None:
    if request.headers.get(HEADER, str(caller.id)) != str(caller.id):
        raise HTTPException(
            401,
            f"This browser is now signed in as {caller.name}, and the work is somebody else's. "
            "It is sent when they sign in again.",
            {"WWW-Authenticate": "Bearer"},
        )
