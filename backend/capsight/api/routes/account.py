"""One's own account."""

from fastapi import APIRouter, Request, Response

from capsight.api.cookies import let_in, set_cookie
from capsight.api.dependencies import Caller, OpenHome, needs_person
from capsight.api.hashing import hashes_passwords
from capsight.api.routes.entrance import LinkIn, Typed
from capsight.api.schemas import Body
from capsight.services.access import Purpose
from capsight.services.accounts import invitations, people, signing_in, tokens
from capsight.services.accounts.views import ApiTokenView, Me, NewApiToken

router = APIRouter(prefix="/me")


class PasswordIn(Body):
    current: Typed = ""
    """Not needed by an account that has no password yet."""
    new: Typed


class ApiTokenIn(Body):
    name: Typed
    days: int = tokens.USUAL_DAYS


@router.get("")
def get_me(home: OpenHome, caller: Caller) -> Me:
    return people.describe(home, caller.id)


@router.put("/password", dependencies=[needs_person, hashes_passwords])
def change_password(
    request: Request, response: Response, home: OpenHome, caller: Caller, typed: PasswordIn
) -> Me:
    """Ends the account's other sessions. Its API tokens stay."""
    let_in(request, response, signing_in.change_password(home, caller.id, typed.current, typed.new))
    return people.describe(home, caller.id)


@router.post("/sign-out-everywhere", status_code=204)
def sign_out_everywhere(
    request: Request, response: Response, home: OpenHome, caller: Caller
) -> None:
    """Ends every session, link and API token of the account."""
    signing_in.sign_out_everywhere(home, caller.name)
    set_cookie(request, response, Purpose.SESSION, "")


@router.post("/memberships")
def join_project(home: OpenHome, caller: Caller, link: LinkIn) -> Me:
    """Accept an invitation with this account."""
    invitations.accept(home, link.secret, caller.id)
    return people.describe(home, caller.id)


@router.get("/tokens")
def list_tokens(home: OpenHome, caller: Caller) -> list[ApiTokenView]:
    return tokens.list_tokens(home, caller.name)


@router.post("/tokens", dependencies=[needs_person])
def make_token(home: OpenHome, caller: Caller, new: ApiTokenIn) -> NewApiToken:
    return tokens.make_token(home, caller.name, new.name, new.days)


@router.delete("/tokens/{token_id}")
def revoke_token(home: OpenHome, caller: Caller, token_id: str) -> ApiTokenView:
    return tokens.revoke_token(home, caller.name, token_id)
