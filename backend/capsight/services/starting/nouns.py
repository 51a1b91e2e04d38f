"""The nouns of the captions that would make good labels."""

from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Flags
from capsight.services.labels.names import name_key
from capsight.services.starting.index import END, CaptionIndex, first_kinds, is_thing

PERSON = "person"
PLACING = "in on at near down through along across over under by inside into onto around behind"
FILLERS = "a an the some his her its their"
COUNTING = "a an one two three four"
SETTINGS = frozenset(
    {"area", "way", "building", "facility", "surface", "land", "body of water", "body part"}
    | {"partition", "fluid", "representation", "clothing"}
)
"""Kinds of scenery, stuff and parts."""
UNLIKELY = 0.1
MOST = 500


@dataclass(frozen=True)
class Noun:
    name: str
    images: int
    words: tuple[str, ...] = ()
    """Other words that were counted for it."""


def frequent_nouns(index: CaptionIndex) -> list[Noun]:
    """Best first. A noun's images count for less the more it behaves like scenery or stuff."""
    images = np.asarray(index.presence.sum(axis=0))
    things = [n for n in np.flatnonzero(images).tolist() if is_thing(index.terms[n])]
    scores = images * _object_likeness(index)
    people = [n for n in index.kinds.get(PERSON, ()) if images[n] and _is_person(index.terms[n])]
    for number in things:
        if SETTINGS & first_kinds(index.terms[number]):
            scores[number] *= UNLIKELY
    scores[people] *= UNLIKELY**2  # One label for all of them comes first.
    ranked = [(scores[n], Noun(index.terms[n], int(images[n]))) for n in things]
    if people:
        others = sorted((n for n in people if index.terms[n] != PERSON), key=lambda n: -images[n])
        person = Noun(PERSON, index.images_with(people), tuple(index.terms[n] for n in others[:3]))
        ranked = [(person.images, person), *(one for one in ranked if one[1].name != PERSON)]
    best: dict[str, Noun] = {}
    for _, one in sorted(ranked, key=lambda one: (-one[0], one[1].name)):
        best.setdefault(name_key(one.name), one)  # "surf board" cannot stand beside "surfboard".
    return list(best.values())[:MOST]


def _is_person(term: str) -> bool:
    """A compound is one only if its last word is: WordNet's first "hot dog" is a show-off."""
    return PERSON in first_kinds(term.split()[-1])


def _object_likeness(index: CaptionIndex) -> np.ndarray:
    """By term, from 0 to 1. Scenery follows "on a", stuff is not counted, and a word that stands
    before another noun describes it.
    """
    tokens = index.tokens

    def among(listed: str) -> Flags:
        flags = np.zeros(len(index.terms), dtype=bool)
        flags[[index.ids[word] for word in listed.split() if word in index.ids]] = True
        found: Flags = flags[tokens]
        return found

    def share(flags: np.ndarray) -> np.ndarray:
        size = len(index.terms)
        uses = np.bincount(tokens, minlength=size)
        return np.asarray(np.bincount(tokens[flags], minlength=size) / (uses + 1))

    placing, filler, counting = among(PLACING), among(FILLERS), among(COUNTING)
    things = np.array([is_thing(term) for term in index.terms])[tokens]
    described = np.roll(~things & (tokens != END), 1)
    placed = np.roll(placing, 1) | np.roll(placing, 2) & np.roll(filler, 1)
    placed |= np.roll(placing, 3) & np.roll(filler, 2) & described
    counted = index.plural & ~np.roll(things, 1) | np.roll(counting, 1)
    counted |= np.roll(counting, 2) & described & ~np.roll(placing, 1)
    # Things such as beds follow "on a" too. Unlike hills and beaches, they are of a known kind.
    known = np.array([bool(first_kinds(term) - {term}) for term in index.terms])
    likeness: np.ndarray = (1 - share(placed)) ** np.where(known, 1, 3)
    likeness *= np.clip(2 * share(counted), UNLIKELY, 1) * (1 - share(np.roll(things, -1)))
    return likeness
