"""Looking nouns up. Words are in lower case, with single spaces between them."""

import gzip
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import orjson

TABLE = Path(__file__).with_name("nouns.json.gz")

_ENDINGS = (
    *(("s", ""), ("ies", "y"), ("men", "man")),
    *((stem + "es", stem) for stem in ("s", "x", "z", "ch", "sh")),
)


@dataclass(frozen=True, eq=False)
class _Table:
    names: Sequence[str]
    """Of each kind of physical thing. Empty where it is a technical or a vague word."""
    hypernyms: Sequence[Sequence[int]]
    senses: Mapping[str, Sequence[int]]
    """The kinds that a word can mean, the commonest first."""
    things: frozenset[str]
    nouns: frozenset[str]
    plurals: Mapping[str, str]


def physical_noun(word: str) -> str | None:
    """Its singular, if the word is mostly a noun for a physical thing: "mice" gives "mouse"."""
    singular = noun(word)
    return singular if singular in _table().things else None


def noun(word: str) -> str | None:
    """Its singular, if the word is mostly a noun."""
    return next(_singulars(word, _table().nouns), None)


def kinds_of(name: str) -> dict[str, tuple[int, int]]:
    """What a thing is a kind of, in any physical sense: the rank of the sense, and the steps up.

    A name that WordNet lacks is looked up without its first words: a sports ball is a ball.
    """
    table, words = _table(), name.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    known = next((word for end in endings for word in _singulars(end, table.senses)), "")
    found: dict[str, tuple[int, int]] = {}
    for rank, sense in enumerate(table.senses.get(known, ())):
        level, steps = [sense], 0
        while level:
            for kind in level:
                found.setdefault(table.names[kind], (rank, steps))
            level, steps = [above for kind in level for above in table.hypernyms[kind]], steps + 1
    found.pop("", None)
    return found


def _singulars(word: str, known: Container[str]) -> Iterator[str]:
    regular = [
        word.removesuffix(ending) + stem
        for ending, stem in _ENDINGS
        if word.endswith(ending) and not word.endswith("ss") and len(word) > 3
    ]
    return (form for form in (_table().plurals.get(word, ""), *regular, word) if form in known)


@cache
def _table() -> _Table:
    stored = orjson.loads(gzip.decompress(TABLE.read_bytes()))
    return _Table(
        [kind[0] for kind in stored["kinds"]],
        [kind[1:] for kind in stored["kinds"]],
        stored["senses"],
        frozenset(stored["things"]),
        frozenset(stored["things"] + stored["others"]),
        stored["plurals"],
    )
