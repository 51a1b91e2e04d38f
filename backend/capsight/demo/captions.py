"""English captions for a drawn scene. Like people's, they leave things out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from capsight.demo.cast import OMITTED_LABELS, Figure, Theme

_IRREGULAR = {"sheep": "sheep", "tomato": "tomatoes", "bus": "buses"}


@dataclass(frozen=True)
class _Phrase:
    """The figures of one label, in words."""

    text: str
    verb: str
    doing: str


def describe(
    theme: Theme, figures: Sequence[Figure], random: Random, insist: Collection[Figure] = ()
) -> list[str]:
    """Two or three captions. Figures in `insist` are in each; other distractors are in none."""
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        if figure.label:
            groups.setdefault(figure.label, []).append(figure)
    noticed = [
        group
        for label, group in groups.items()
        if random.random() < (0.08 if label in OMITTED_LABELS else 0.95)
    ]
    captions: list[str] = []
    for form in random.sample(range(5), random.randint(2, 3)):
        # The first caption tells all that was noticed, and the others a part of it.
        count = min(len(noticed), random.randint(1, 2)) if captions else len(noticed)
        told = random.sample(noticed, count) + [[figure] for figure in insist]
        random.shuffle(told)
        sentence = _sentence(form, [_phrase(group, random) for group in told], theme, random)
        captions.append(f"{sentence[0].upper()}{sentence[1:]}.")
    return list(dict.fromkeys(captions))


def counted(name: str, count: int) -> str:
    """One or two of something: "an apple", "two slices of cake"."""
    if count == 1:
        return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
    head, of, rest = name.partition(" of ")
    *adjectives, noun = head.split()
    regular = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return " ".join(["two", *adjectives, _IRREGULAR.get(noun, regular)]) + of + rest


def _phrase(group: Sequence[Figure], random: Random) -> _Phrase:
    first = group[0]
    # Only the plain name fits two different figures, such as a red and a green apple.
    name = random.choice(first.names) if len(set(group)) == 1 else first.names[0]
    verb = "is" if len(group) == 1 else "are"
    return _Phrase(counted(name, len(group)), verb, random.choice(first.doings))


def _listed(phrases: Sequence[_Phrase]) -> str:
    *most, last = (phrase.text for phrase in phrases)
    return f"{', '.join(most)} and {last}" if most else last


def _sentence(form: int, phrases: Sequence[_Phrase], theme: Theme, random: Random) -> str:
    place, view = random.choice(theme.places), random.choice(theme.views)
    if not phrases:
        return view if form % 2 else f"a picture of {view}"
    first, *others = phrases
    match form:
        case 0:
            return f"{_listed(phrases)} {place}"
        case 1:
            return f"there {first.verb} {_listed(phrases)} {place}"
        case 2:
            return f"{view} with {_listed(phrases)}"
        case 3:
            company = f", with {_listed(others)} nearby" if others else ""
            return f"{first.text} {first.verb} {first.doing} {place}{company}"
        case _:
            company = f"not far from {_listed(others)}" if others else place
            return f"{first.text} {first.doing} {company}"
