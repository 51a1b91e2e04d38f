"""Signing in and out, and the two ways to a new password: knowing the old one, and a reset link."""

from dataclasses import dataclass

from sqlalchemy import delete
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError, NotSignedInError
from capsight.db.tables import Token, User
from capsight.db.tables.base import now
from capsight.services import access
from capsight.services.access import Purpose
from capsight.services.accounts import passwords, throttle
from capsight.services.accounts.names import find_user, folded, user_called
from capsight.services.accounts.views import AccountName, ResetLink
from capsight.services.home import Home


@dataclass(frozen=True)
class Entry:
    """The secrets for the cookies of somebody who has just signed in."""

    user_id: int
    session: str
    device: str


def sign_in(home: Home, name: str, password: str, address: str, device: str = "") -> Entry:
    """`device` is that of the last `Entry` in the same browser."""
    with home.db.read() as session:
        user = user_called(session, name)
        mark = access.find_token(session, device, Purpose.DEVICE)
    guesser = throttle.Guesser(folded(name), throttle.network_of(address))
    if user and mark and mark.user_id == user.id:
        guesser = throttle.Guesser(user.name, mark.digest, known=True)
    throttle.count(home, guesser)

    wrong = NotSignedInError("The name or the password is wrong.")
    if not passwords.matches(user.password_hash if user else None, password) or user is None:
        raise wrong
    with home.db.write() as session:
        current = session.get_one(User, user.id)
        if current.password_hash != user.password_hash:
            raise wrong
        throttle.forgive(session, guesser)
        if guesser.known:
            session.execute(delete(Token).filter_by(digest=guesser.place))
        return enter(session, current)


def enter(session: Session, user: User) -> Entry:
    if user.disabled:
        raise NotSignedInError("This account is disabled. An administrator can enable it.")
    secrets = (access.issue(session, user.id, kind) for kind in (Purpose.SESSION, Purpose.DEVICE))
    return Entry(user.id, *secrets)


def sign_out(home: Home, secret: str) -> None:
    if access.identify(home, secret) is not None:
        with home.db.write() as session:
            ended = delete(Token).filter_by(digest=access.digest(secret), purpose=Purpose.SESSION)
            session.execute(ended)


def sign_out_everywhere(home: Home, name: str) -> AccountName:
    """End every session, link and API token of the account."""
    with home.db.write() as session:
        user = find_user(session, name)
        access.revoke(session, user.id, but=(Purpose.DEVICE,))
        return AccountName(name=user.name)


def change_password(home: Home, user_id: int, current: str, new: str) -> Entry:
    """Every session ends, and the caller gets a new one. API tokens stay."""
    with home.db.read() as session:
        before = session.get_one(User, user_id)
    stored = passwords.hashed(new, before.name)
    if before.password_hash is not None:
        guesser = throttle.Guesser(before.name, "signed in", known=True)
        throttle.count(home, guesser)
        if not passwords.matches(before.password_hash, current):
            raise InputError("The current password is wrong.")
    with home.db.write() as session:
        user = session.get_one(User, user_id)
        if user.password_hash != before.password_hash:
            raise ConflictError("The password has just been changed elsewhere. Sign in again.")
        store_password(session, user, stored, keep=(Purpose.API,))
        return enter(session, user)


def set_password(home: Home, name: str, password: str) -> AccountName:
    """For whoever has the home's files. It signs the account out everywhere."""
    stored = passwords.hashed(password, folded(name))
    with home.db.write() as session:
        store_password(session, user := find_user(session, name), stored)
        return AccountName(name=user.name)


def store_password(
    session: Session, user: User, stored: str, keep: tuple[Purpose, ...] = ()
) -> None:
    user.password_hash = stored
    access.revoke(session, user.id, but=keep)
    throttle.forgive_all(session, user.name)
    if user.admin and not user.disabled:
        access.retire_owner_link(session)


def make_reset_link(home: Home, name: str, site_url: str) -> ResetLink:
    """It replaces the account's last one. The old password works until the link is used."""
    with home.db.write() as session:
        user = find_user(session, name)
        if user.disabled:
            raise ConflictError(f'"{user.name}" is disabled. Enable the account first.')
        session.execute(delete(Token).filter_by(user_id=user.id, purpose=Purpose.RESET))
        secret = access.issue(session, user.id, Purpose.RESET)
    expiry = now() + access.LIFETIME[Purpose.RESET]
    return ResetLink(name=user.name, link=f"{site_url}/#reset={secret}", expires_at=expiry)


def preview_reset(home: Home, secret: str) -> AccountName:
    with home.db.read() as session:
        return AccountName(name=_to_reset(session, secret).name)


def reset_password(home: Home, secret: str, password: str) -> Entry:
    """The account may have been in other hands, so its API tokens end too."""
    stored = passwords.hashed(password, preview_reset(home, secret).name)
    with home.db.write() as session:
        user = _to_reset(session, secret)
        store_password(session, user, stored)
        return enter(session, user)


def _to_reset(session: Session, secret: str) -> User:
    if token := access.find_token(session, secret, Purpose.RESET):
        return session.get_one(User, token.user_id)
    raise NotFoundError(
        "This link is incomplete, used or expired. Ask an administrator for a new one."
    )
