"""Looking nouns up."""

import gzip
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

import orjson

TABLE = Path(__file__).with_name("nouns.json.gz")

_ENDINGS = (
    *((stem + "es", stem) for stem in ("ss", "x", "ch", "sh")),
    *(("s", ""), ("ies", "y"), ("es", ""), ("men", "man")),
)


@dataclass(frozen=True, eq=False)
class Table:
    """Kinds of physical things are known by their positions."""

    names: Sequence[str]
    """Empty for a kind that has only a technical or a vague word."""
    hypernyms: Sequence[Sequence[int]]
    vagueness: Mapping[str, float]
    senses: Mapping[str, Sequence[int]]
    """The kinds that a word can mean, the commonest first."""
    things: Sequence[str]
    others: Sequence[str]
    """Words that are mostly nouns, though not for physical things."""
    plurals: Mapping[str, str]

    @cached_property
    def physical(self) -> Mapping[str, bool]:
        return dict.fromkeys(self.others, False) | dict.fromkeys(self.things, True)


def physical_noun(word: str) -> str | None:
    """Its singular, if the word is mostly a noun for a physical thing: "mice" gives "mouse"."""
    singular = noun(word)
    return singular if singular and _table().physical[singular] else None


def noun(word: str) -> str | None:
    """Its singular in lower case, if the word is mostly a noun."""
    return next(_singulars(word.lower(), _table().physical), None)


@lru_cache(maxsize=4096)
def kinds_of(name: str) -> Mapping[str, int]:
    """What a thing is a kind of in any physical sense, each with that sense's rank from 0.

    A name that WordNet lacks is looked up without its first words: a sports ball is a ball.
    """
    table, words = _table(), re.findall(r"[^\W_]+", name.lower())[-4:]
    endings = (" ".join(words[start:]) for start in range(len(words)))
    known = next((word for end in endings for word in _singulars(end, table.senses)), "")
    found: dict[str, int] = {}
    for rank, sense in enumerate(table.senses.get(known, ())):
        for kind in upwards([sense], table.hypernyms):
            found.setdefault(table.names[kind], rank)
    return {kind: found[kind] for kind in sorted(found) if kind}


def vagueness(kind: str) -> float:
    """The logarithm of the number of kinds under it, over how often its name is used."""
    return _table().vagueness.get(kind, 0)


def upwards(kinds: Sequence[int], hypernyms: Sequence[Sequence[int]]) -> set[int]:
    """The kinds and all their ancestors."""
    return set(kinds).union(*(upwards(hypernyms[kind], hypernyms) for kind in kinds))


def _singulars(word: str, known: Container[str]) -> Iterator[str]:
    regular = [
        word.removesuffix(ending) + stem
        for ending, stem in _ENDINGS
        if word.endswith(ending) and not word.endswith("ss") and len(word) > 3
    ]
    return (form for form in (_table().plurals.get(word, ""), *regular, word) if form in known)


@cache
def _table() -> Table:
    table = Table(**orjson.loads(gzip.decompress(TABLE.read_bytes())))
    # As lists, these would lengthen every full garbage collection, and so the slowest requests.
    senses = {word: tuple(kinds) for word, kinds in table.senses.items()}
    return replace(table, hypernyms=tuple(map(tuple, table.hypernyms)), senses=senses)
