"""Passwords, hashed with Argon2id at the library's settings (RFC 9106's for little memory).

A hash takes 64 MiB and tens of milliseconds, so never make one inside a transaction.
"""

import unicodedata
from contextlib import suppress

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from capsight.core.errors import InputError

SHORTEST = 10
LONGEST = 1000
FEWEST_DISTINCT = 4

hasher = PasswordHasher()


def hashed(password: str, name: str) -> str:
    """Of a new password for the account `name`."""
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"A password needs from {SHORTEST} to {LONGEST:,} characters.")
    if len(set(password.lower().replace(name, ""))) < FEWEST_DISTINCT:
        raise InputError("That password is too easy to guess. Try a few unrelated words.")
    return hasher.hash(_normal(password))


def matches(stored: str | None, password: str) -> bool:
    """It takes as long without a stored hash, so its time does not tell which accounts exist."""
    if stored is None:
        hasher.hash(_normal(password))
        return False
    with suppress(VerifyMismatchError):
        return hasher.verify(stored, _normal(password))
    return False


def _normal(password: str) -> str:
    """Keyboards differ in whether an accent is a character of its own."""
    return unicodedata.normalize("NFKC", password)
