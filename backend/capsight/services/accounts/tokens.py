"""API tokens, which let a script act as the person who made them."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.db.tables import Token, User
from capsight.db.tables.base import now
from capsight.services import access
from capsight.services.accounts.names import find_user
from capsight.services.accounts.views import ApiTokenView, NewApiToken
from capsight.services.home import Home

USUAL_DAYS = 90
MOST_DAYS = 730
MOST_TOKENS = 100
LONGEST_NAME = 100


def list_tokens(home: Home, user_name: str) -> list[ApiTokenView]:
    with home.db.read() as session:
        return [_view(token) for token in _tokens(session, find_user(session, user_name))]


def make_token(home: Home, user_name: str, name: str, days: int = USUAL_DAYS) -> NewApiToken:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"Name the token after its use, in up to {LONGEST_NAME} characters.")
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"A token lasts from 1 to {MOST_DAYS} days.")
    with home.db.write() as session:
        user = find_user(session, user_name)
        if user.disabled:
            raise ConflictError(f'"{user.name}" is disabled. Enable the account first.')
        held = _tokens(session, user)
        if any(token.name == name for token in held):
            raise ConflictError(f'There is a token called "{name}". Revoke it, or use a new name.')
        if len(held) >= MOST_TOKENS:
            raise ConflictError(f"An account has at most {MOST_TOKENS} tokens. Revoke one first.")
        secret = access.issue(session, user.id, access.Purpose.API, timedelta(days=days), name)
        made = session.get_one(Token, access.digest(secret))
        return NewApiToken(**dict(_view(made)), token=secret)


def revoke_token(home: Home, user_name: str, id_or_name: str) -> ApiTokenView:
    with home.db.write() as session:
        for token in _tokens(session, find_user(session, user_name)):
            if id_or_name in ((view := _view(token)).id, view.name):
                session.delete(token)
                return view
    raise NotFoundError(f'"{user_name}" has no token "{id_or_name}". It may have been revoked.')


def _tokens(session: Session, user: User) -> list[Token]:
    own = select(Token).filter_by(user_id=user.id, purpose=access.Purpose.API)
    return list(session.scalars(own.where(Token.expires_at > now()).order_by(Token.name)))


def _view(token: Token) -> ApiTokenView:
    return ApiTokenView(id=token.digest[:16], name=token.name or "", expires_at=token.expires_at)
