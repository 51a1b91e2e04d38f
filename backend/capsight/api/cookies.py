"""The two cookies: the session, and the mark of a browser that has signed in before."""

import hashlib
import os

from fastapi import Request, Response

from capsight.services.access import LIFETIME, Purpose
from capsight.services.accounts.signing_in import Entry
from capsight.services.home import Home


def cookie_name(home: Home, purpose: Purpose = Purpose.SESSION) -> str:
    """Browsers share cookies between a host's ports, so each home names its own."""
    name = f"capsight-{hashlib.sha256(os.fsencode(home.path)).hexdigest()[:12]}"
    return name if purpose is Purpose.SESSION else f"{name}-{purpose}"


def set_cookie(request: Request, response: Response, purpose: Purpose, secret: str) -> None:
    """An empty secret deletes it.

    Strict does not spoil links from a mail: the page needs no cookie, and its requests have one.
    """
    response.set_cookie(
        cookie_name(request.app.state.home, purpose),
        secret,
        max_age=int(LIFETIME[purpose].total_seconds()) if secret else 0,
        path="/" if purpose is Purpose.SESSION else "/api/sign-in",
        secure=request.app.state.site.secure,
        httponly=True,
        samesite="strict",
    )


def let_in(request: Request, response: Response, entry: Entry) -> None:
    set_cookie(request, response, Purpose.SESSION, entry.session)
    set_cookie(request, response, Purpose.DEVICE, entry.device)
