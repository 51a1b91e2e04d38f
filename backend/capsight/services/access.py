"""Who a request comes from. Secrets are random, and only their hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import bindparam, delete, exists, select
from sqlalchemy.orm import Session

from capsight.core.words import Role
from capsight.db.tables import Member, Project, Token, User
from capsight.db.tables.base import now
from capsight.services.home import Home

OWNER = "owner"


class Purpose(StrEnum):
    LINK = "link"
    """Printed by `serve`, for signing in and for scripts. The next one replaces it."""
    LAUNCH = "launch"
    """Given to the browser as an argument, which other users can list. So it works only once."""
    SESSION = "session"
    API = "api"
    RESET = "reset"
    """Lets its holder choose the account's password, once."""
    DEVICE = "device"
    """Opens nothing. It marks a browser in which the person has signed in before."""


LIFETIME = {
    Purpose.LINK: timedelta(days=30),
    Purpose.LAUNCH: timedelta(minutes=5),
    Purpose.SESSION: timedelta(days=30),
    Purpose.RESET: timedelta(days=1),
    Purpose.DEVICE: timedelta(days=365),
}


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    admin: bool
    role: Role | None
    """In the project that was asked about. An administrator is an owner of every project."""
    by_api_token: bool = False

    def may(self, role: Role) -> bool:
        return self.role is not None and self.role.includes(role)


_HOLDER = (
    select(User.id, User.name, User.admin, Project.id, Member.role, Token.purpose)
    .join_from(Token, User)
    .outerjoin(Project, Project.name == bindparam("project"))
    .outerjoin(Member, (Member.project_id == Project.id) & (Member.user_id == User.id))
    .where(Token.digest == bindparam("digest"), Token.expires_at > bindparam("now"))
    .where(Token.purpose.in_([Purpose.SESSION, Purpose.LINK, Purpose.API]), ~User.disabled)
)


def invite_owner(home: Home, purpose: Purpose = Purpose.LINK) -> str:
    """A secret that signs the owner in, and replaces the last. The first call makes the owner.

    A server's output often ends in a log. So the secret is empty once an administrator can sign in
    with a password, and if the owner is disabled or no longer an administrator.
    """
    with home.db.write() as session:
        session.execute(delete(Token).filter_by(purpose=purpose))
        able = User.admin & ~User.disabled & User.password_hash.is_not(None)
        if session.scalar(select(exists().where(able))):
            return ""
        owner = session.scalar(select(User).filter_by(name=OWNER))
        if owner is None:
            owner = User(name=OWNER, admin=True)
            session.add(owner)
            session.flush()
        return issue(session, owner.id, purpose) if owner.admin and not owner.disabled else ""


def retire_owner_link(session: Session) -> None:
    session.execute(delete(Token).where(Token.purpose.in_([Purpose.LINK, Purpose.LAUNCH])))


def sign_in(home: Home, secret: str) -> str | None:
    """Trade a link's secret for a new session's, if the link is good."""
    with home.db.read() as session:  # A stranger must not get to hold up writers.
        if find_token(session, secret, Purpose.LINK, Purpose.LAUNCH) is None:
            return None
    with home.db.write() as session:
        link = find_token(session, secret, Purpose.LINK, Purpose.LAUNCH)
        if link is None:
            return None
        if link.purpose == Purpose.LAUNCH:
            session.delete(link)
        return issue(session, link.user_id, Purpose.SESSION)


def identify(home: Home, secret: str) -> int | None:
    """The id of the user whose session, link or API token this is."""
    person = recognise(home, secret)
    return person.id if person else None


def recognise(home: Home, secret: str, project_name: str | None = None) -> Person | None:
    """Whose secret this is, and their role in the project. Every request pays for this query."""
    with home.db.read() as session:
        asked = {"digest": digest(secret), "project": project_name, "now": now()}
        row = session.connection().execute(_HOLDER, asked).first()
    if row is None:
        return None
    user_id, name, admin, project_id, role, purpose = row
    role = Role.OWNER if admin and project_id is not None else role
    return Person(user_id, name, admin, role, by_api_token=purpose == Purpose.API)


def issue(
    session: Session,
    user_id: int,
    purpose: Purpose,
    lifetime: timedelta | None = None,
    name: str | None = None,
) -> str:
    session.execute(delete(Token).where(Token.user_id == user_id, Token.expires_at <= now()))
    secret, expiry = new_secret(), now() + (lifetime or LIFETIME[purpose])
    session.add(
        Token(digest=digest(secret), user_id=user_id, purpose=purpose, expires_at=expiry, name=name)
    )
    return secret


def revoke(session: Session, user_id: int, *, but: tuple[Purpose, ...] = ()) -> None:
    session.execute(delete(Token).where(Token.user_id == user_id, Token.purpose.not_in(but)))


def find_token(session: Session, secret: str, *purposes: Purpose) -> Token | None:
    token = session.get(Token, digest(secret))
    return token if token and token.purpose in purposes and token.expires_at > now() else None


def new_secret() -> str:
    return secrets.token_hex(24)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
