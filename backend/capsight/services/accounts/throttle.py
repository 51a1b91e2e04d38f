"""The limit on guessing passwords. It is counted in the database, so all API processes share it.

A limit by name alone would let a stranger keep a person out. So a browser in which the person has
signed in before has a count of its own, which nobody else's guesses touch.
"""

import math
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from capsight.core.errors import TooOftenError
from capsight.db.tables import SignInAttempt
from capsight.db.tables.base import now
from capsight.services.access import digest
from capsight.services.home import Home

WINDOW = timedelta(minutes=15)
FOR_A_NAME_FROM_ONE_PLACE = 10
FOR_A_NAME = 30
FROM_ONE_PLACE = 100
"""A whole office may share an address."""


@dataclass(frozen=True)
class Guesser:
    name: str
    place: str
    """A network, or for one who is `known`, the hash of what they are known by."""
    known: bool = False


def network_of(address: str) -> str:
    """One household has a whole /64 of IPv6. What is no address counts as one place."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))
    return str(parsed)


def count(home: Home, guesser: Guesser) -> None:
    """Call it before the password is checked, so that guesses sent together all count.

    A refused guess does not count, and so does not lengthen the wait.
    """
    with home.db.read() as session:  # A flood must not get to hold up writers.
        _refuse_too_many(session, guesser)
    with home.db.write() as session:
        _refuse_too_many(session, guesser)
        session.execute(delete(SignInAttempt).where(SignInAttempt.created_at <= now() - WINDOW))
        session.add(SignInAttempt(name_digest=digest(guesser.name), address=guesser.place))


def forgive(session: Session, guesser: Guesser) -> None:
    """After the right password. Guesses at other names, and from other places, still count."""
    session.execute(delete(SignInAttempt).where(_for(guesser.name), _from(guesser.place)))


def forgive_all(session: Session, name: str) -> None:
    """After a new password, about which the guesses at the old one say nothing."""
    session.execute(delete(SignInAttempt).where(_for(name)))


def _refuse_too_many(session: Session, guesser: Guesser) -> None:
    name, place = _for(guesser.name), _from(guesser.place)
    limits: list[tuple[ColumnElement[bool], int]] = [(name & place, FOR_A_NAME_FROM_ONE_PLACE)]
    if not guesser.known:
        limits += [(name, FOR_A_NAME), (place, FROM_ONE_PLACE)]
    newest = select(SignInAttempt.created_at).order_by(SignInAttempt.created_at.desc()).limit(1)
    filled = (session.scalar(newest.where(which).offset(most - 1)) for which, most in limits)
    wait = max(((then + WINDOW - now()).total_seconds() for then in filled if then), default=0)
    if wait > 0:
        minutes = math.ceil(wait / 60)
        raise TooOftenError(
            f"Too many wrong passwords. Try again in {minutes} minute{'s' * (minutes > 1)}, "
            "or ask an administrator for a reset link.",
            math.ceil(wait),
        )


def _for(name: str) -> ColumnElement[bool]:
    return SignInAttempt.name_digest == digest(name)


def _from(place: str) -> ColumnElement[bool]:
    return SignInAttempt.address == place
