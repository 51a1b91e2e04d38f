"""Writes the noun table from WordNet's database, such as Debian's `wordnet-base` installs:

python -m capsight.analytics.wordnet.generate /usr/share/wordnet
"""

import gzip
import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson

from capsight.analytics.wordnet.nouns import TABLE, Table, upwards

# WordNet's lexicographer files.
_TOPS = 3
_PHYSICAL = {5, 6, 8, 13, 17, 18, 20, 27}
"""Animals, artifacts, body parts, food, natural objects, people, plants and substances."""
_EVERYDAY = {5, 6, 13}
_TELLING_TOPS = {"animal", "person", "plant", "food"}
_VAGUE = {
    *("instrumentality", "thing", "part", "covering", "material", "article", "solid", "device"),
    *("structure", "craft", "commodity", "creation"),
}


@dataclass(frozen=True)
class _Synset:
    file: int
    words: list[tuple[str, int]]
    """Each with the number that tells its senses in a file apart."""
    hypernyms: list[str]

    @property
    def physical(self) -> bool:
        top = self.file == _TOPS and self.words[0][0] in _TELLING_TOPS
        return bool(self.hypernyms) and (top or self.file in _PHYSICAL)


def generate(source: Path) -> bytes:
    synsets = dict(map(_synset, _records(source / "data.noun")))
    uses: Counter[tuple[str, int, int]] = Counter()
    parts: Counter[tuple[str, str]] = Counter()
    for key, _, count in _records(source / "cntlist.rev"):
        word, sense = key.split("%")
        part, file, number = sense.split(":")[:3]
        uses[word, int(file), int(number)] += int(count)
        parts[word, {"1": "noun", "2": "verb"}.get(part, "other")] += int(count)

    def used(word: str, synset: _Synset) -> int:
        return sum(uses[word, synset.file, n] for w, n in synset.words if w.lower() == word)

    physical = {offset: synset for offset, synset in synsets.items() if synset.physical}
    numbers = {offset: number for number, offset in enumerate(physical)}
    hypernyms = [[numbers[o] for o in s.hypernyms if o in numbers] for s in physical.values()]
    sizes = Counter(kind for start in numbers.values() for kind in upwards([start], hypernyms))
    # A kind names a group only by a word that people use for it: the lower and commoner the better.
    names: list[str] = []
    vagueness: dict[str, float] = {}
    for kind, synset in enumerate(physical.values()):
        name = synset.words[0][0]
        usage = parts[name, "noun"] if name in _TELLING_TOPS else used(name, synset)
        names.append(name.replace("_", " ") if usage and name not in _VAGUE else "")
        if names[-1] and sizes[kind] > 1:
            score = round(math.log(sizes[kind] / usage), 2)
            vagueness[names[-1]] = max(score, vagueness.get(names[-1], score))

    senses: dict[str, list[int]] = {}
    things, others = [], []
    for word, _, count, *rest in _records(source / "index.noun"):
        offsets = [o for o in rest[-int(count) :] if synsets[o].hypernyms]
        solid = [o for o in offsets if o in numbers]
        spelled = word.replace("_", " ").replace("-", " ")
        if solid:
            senses[spelled] = [numbers[offset] for offset in solid]
        common = [o for o in offsets if word in (w for w, _ in synsets[o].words)]
        tagged = parts[word, "noun"]
        everyday = bool(offsets) and synsets[offsets[0]].file in _EVERYDAY
        in_use = tagged > 0 and any(synsets[offset].file in _EVERYDAY for offset in solid)
        if not everyday and not in_use and (not common or len(word) < 3):
            continue
        if parts[word, "other"] > (5 if everyday else 1) * (tagged + 1):
            continue
        if parts[word, "verb"] > (50 if everyday else 5) * (tagged + 1):
            continue
        solid_uses = sum(used(word, synsets[offset]) for offset in solid)
        if solid and (offsets[0] in numbers or 4 * solid_uses >= tagged):
            things.append(spelled)
        elif " " not in spelled and not word.endswith("ing"):
            others.append(spelled)
    nouns = {*things, *others}
    plurals = {
        plural.replace("_", " "): singular.replace("_", " ")
        for plural, singular, *_ in _records(source / "noun.exc")
        if singular.replace("_", " ") in nouns
    }
    table = Table(names, hypernyms, vagueness, senses, things, others, plurals)
    return gzip.compress(orjson.dumps(vars(table)), mtime=0)


def _records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text().splitlines():
        if not line.startswith(" "):
            yield line.split("|")[0].split()


def _synset(fields: list[str]) -> tuple[str, _Synset]:
    """A named individual has no hypernyms here, only classes that it is an instance of."""
    end = 4 + 2 * int(fields[3], 16)
    words = [(fields[at], int(fields[at + 1], 16)) for at in range(4, end, 2)]
    hypernyms = [fields[at + 1] for at in range(end + 1, len(fields), 4) if fields[at] == "@"]
    return fields[0], _Synset(int(fields[1]), words, hypernyms)


if __name__ == "__main__":
    TABLE.write_bytes(generate(Path(sys.argv[1])))
