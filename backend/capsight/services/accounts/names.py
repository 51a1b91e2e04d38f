"""Accounts' names. They are lower-case ASCII, so that nobody can pass for somebody else."""

import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.db.tables import User
from capsight.services.access import OWNER

NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,63}")


def folded(typed: str) -> str:
    return typed.strip().lower()


def user_called(session: Session, typed: str) -> User | None:
    name = folded(typed)
    return session.scalar(select(User).filter_by(name=name)) if NAME.fullmatch(name) else None


def find_user(session: Session, typed: str) -> User:
    if user := user_called(session, typed):
        return user
    raise NotFoundError(f'There is no account called "{typed}". Check the list of people.')


def free_name(session: Session, typed: str, *, admin: bool = False) -> str:
    """The name for a new account."""
    name = folded(typed)
    if not NAME.fullmatch(name):
        raise InputError(
            "A name has up to 64 letters (a to z), digits and the signs . _ - + @, with no spaces, "
            "and starts with a letter or digit."
        )
    if user_called(session, name) or (name == OWNER and not admin):
        raise ConflictError(f'The name "{name}" is taken. Choose another.')
    return name
