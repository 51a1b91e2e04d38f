"""The names of labels: which are allowed, and which count as the same."""

import unicodedata

from capsight.core.errors import InputError

LONGEST_NAME = 100
MOST_LABELS = 5000


def tidy_name(typed: str, longest: int = LONGEST_NAME) -> str:
    """As it is stored: in one Unicode form, with single spaces between its words."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if len(name) > longest:
        raise InputError(
            f"The name that starts {name[:20]!r} has {len(name):,} characters. "
            f"Shorten it to {longest} or fewer."
        )
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"The name {name!r} has a character that is not text. Type it again.")
    if not name_key(name):
        raise InputError("A label needs a name. Type one, such as cat or traffic light.")
    return name


def name_key(name: str) -> str:
    """Names that differ only in case, spaces or invisible characters have one key."""
    plain = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return plain if plain.isascii() else "".join(filter(_is_visible, plain))


def _is_visible(character: str) -> bool:
    return unicodedata.category(character) != "Cf"
