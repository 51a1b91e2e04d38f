"""The routes that need no account: the health check, and the ways in."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from pydantic import Field

from capsight.api.cookies import cookie_name, let_in, set_cookie
from capsight.api.dependencies import OpenHome, Secret
from capsight.api.hashing import hashes_passwords
from capsight.api.schemas import Body, Health
from capsight.api.site import Site
from capsight.services import access
from capsight.services.access import Purpose
from capsight.services.accounts import invitations, passwords, people, signing_in
from capsight.services.accounts.views import AccountName, InvitationPreview, Me

Typed = Annotated[str, Field(max_length=passwords.LONGEST)]

router = APIRouter()


class SignInIn(Body):
    name: Typed
    password: Typed


class LinkIn(Body):
    secret: Typed
    """What follows the `=` in the link."""


class NewAccountIn(LinkIn, SignInIn):
    pass


class ResetIn(LinkIn):
    password: Typed


def sign_in_link(site: Site, secret: str, project: str | None = None) -> str:
    """Without a secret, the address of the page that asks for a password."""
    landing = {"project": project} if project else {}
    if not secret:
        return f"{site.url}/?{urlencode(landing)}".removesuffix("?")
    return f"{site.url}/sign-in?{urlencode({**landing, 'token': secret})}"


@router.get("/api/health")
async def health() -> Health:
    return Health(status="ok")


@router.get("/sign-in", include_in_schema=False)
def follow_link(request: Request, home: OpenHome, token: str = "", project: str = "") -> Response:
    """Redirects, so that the secret does not stay in the address bar."""
    response = RedirectResponse(f"/?{urlencode({'project': project})}" if project else "/", 303)
    if session := access.sign_in(home, token):
        set_cookie(request, response, Purpose.SESSION, session)
    elif token and access.identify(home, request.cookies.get(cookie_name(home), "")) is None:
        return PlainTextResponse(
            "This sign-in link is incomplete or no longer valid. "
            "Open the one that `capsight serve` printed when it last started, "
            f"or sign in with a password at {request.app.state.site.url}/",
            401,
        )
    return response


@router.post("/api/sign-in", dependencies=[hashes_passwords])
def sign_in(request: Request, response: Response, home: OpenHome, typed: SignInIn) -> Me:
    """Sets the session's cookie. 429 with `Retry-After` after too many wrong passwords."""
    site: Site = request.app.state.site
    peer = request.client.host if request.client else ""
    address = site.visitor(peer, request.headers.getlist("x-forwarded-for"))
    device = request.cookies.get(cookie_name(home, Purpose.DEVICE), "")
    entry = signing_in.sign_in(home, typed.name, typed.password, address, device)
    let_in(request, response, entry)
    return people.describe(home, entry.user_id)


@router.post("/api/sign-out", status_code=204)
def sign_out(request: Request, response: Response, home: OpenHome, secret: Secret) -> None:
    """Ends this session. Sending it again does no harm."""
    signing_in.sign_out(home, secret)
    set_cookie(request, response, Purpose.SESSION, "")


@router.post("/api/invitation/preview")
def preview_invitation(home: OpenHome, link: LinkIn) -> InvitationPreview:
    return invitations.preview(home, link.secret)


@router.post("/api/invitation/accept", dependencies=[hashes_passwords])
def accept_invitation(
    request: Request, response: Response, home: OpenHome, new: NewAccountIn
) -> Me:
    """Makes an account, and signs it in. 409 if the name is taken; the invitation then stays."""
    entry = invitations.accept_as_new(home, new.secret, new.name, new.password)
    let_in(request, response, entry)
    return people.describe(home, entry.user_id)


@router.post("/api/reset/preview")
def preview_reset(home: OpenHome, link: LinkIn) -> AccountName:
    return signing_in.preview_reset(home, link.secret)


@router.post("/api/reset/accept", dependencies=[hashes_passwords])
def reset_password(request: Request, response: Response, home: OpenHome, reset: ResetIn) -> Me:
    """Sets the password, signs the account out everywhere, and signs it in here."""
    entry = signing_in.reset_password(home, reset.secret, reset.password)
    let_in(request, response, entry)
    return people.describe(home, entry.user_id)
