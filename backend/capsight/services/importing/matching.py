"""Which imported image each name in a file of captions or boxes stands for.

Names are relative to some folder that the file does not state, and often carry the folders of
the computer that wrote them. A wrong match teaches wrong boxes, so a doubtful name gets none.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from capsight.formats.listing import Notes

NOT_IMPORTED = (
    "Listed images that are not in the project. Import their folder together with this file"
)
AMBIGUOUS = (
    "Skipped names that fit several images, or that share one. Import this file in one command "
    "with only its own folder, or put the folders in its `file_name`s"
)


@dataclass(frozen=True)
class _Candidate:
    image_id: int
    root: tuple[str, ...]
    """The folder that the name would be relative to."""
    rank: tuple[int, ...]
    """Higher is better. The first number counts the parts of the path that agree."""


@dataclass
class _Ending:
    """The images whose paths end in the same `length` parts. Video frames share most names."""

    images: list[tuple[int, Path]]
    length: int = 0

    @cached_property
    def longer(self) -> dict[str, "_Ending"]:
        groups = defaultdict(list)
        for image_id, path in self.images:
            if len(path.parts) > self.length + 1:
                groups[_folded(path.parts[-self.length - 1])].append((image_id, path))
        return {part: _Ending(images, self.length + 1) for part, images in groups.items()}


class Matcher:
    def __init__(self, images: Mapping[int, Path], given: Collection[int]) -> None:
        """`images` are the project's, by id; `given` are those named in the same command."""
        self._given = given
        self._all = _Ending(list(images.items()))

    def match(
        self, file: Path, names: Sequence[str], linked: Collection[int], notes: Notes
    ) -> dict[str, int]:
        """Image ids by name. `linked` are the images that `file` matched when last imported."""
        options = {name: self._candidates(file, name, linked) for name in names}
        # Two folders that number their images alike: the one that loses must not fill the gaps.
        contests = [found for found in options.values() if len(found) > 1]
        losers = {other.root for found in contests for other in found}
        losers -= {c.root for found in contests for c in found if c.rank == found[0].rank}
        # Nor may a namesake elsewhere, once the folder in a name has been found for another name.
        agreed: dict[tuple[str, ...], int] = defaultdict(int)
        for name, found in options.items():
            folder = _parts(name)[:-1]
            agreed[folder] = max(agreed[folder], found[0].rank[0] if found else 0)

        claims: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for name, found in options.items():
            if not found or found[0].root in losers or found[0].rank[0] < agreed[_parts(name)[:-1]]:
                notes.add(NOT_IMPORTED, name)
            elif len(found) > 1 and found[0].rank == found[1].rank:
                notes.add(AMBIGUOUS, name)
            else:
                claims[found[0].image_id].append((found[0].rank[0], name))

        matched = {}
        for image_id, rivals in claims.items():
            most = max(agreeing for agreeing, _ in rivals)
            best = [name for agreeing, name in rivals if agreeing == most]
            for _, name in rivals:
                if best == [name]:
                    matched[name] = image_id
                else:
                    notes.add(AMBIGUOUS if name in best else NOT_IMPORTED, name)
        return matched

    def _candidates(self, file: Path, name: str, linked: Collection[int]) -> list[_Candidate]:
        """Best first."""
        parts, ending = _parts(name), self._all
        while ending.length < len(parts) and (
            longer := ending.longer.get(_folded(parts[-ending.length - 1]))
        ):
            ending = longer
        if not (agreeing := ending.length):
            return []
        beside = Path(os.path.normpath(file.parent / name.replace("\\", "/")))
        in_own_folder = file.parent.name.lower().startswith(("annotation", "label"))
        data_set = file.parent.parent if in_own_folder else file.parent
        likely = [beside, *(Path(data_set, word, *parts) for word in _words(file.stem))]
        found = []
        for image_id, path in ending.images:
            root = path.parts[:-agreeing]
            chosen = (image_id in self._given, image_id in linked)
            rivals = [] if any(chosen) else [*likely]
            if agreeing < len(parts):
                rivals.append(Path(*root[:-1], *parts[-agreeing - 1 :]))
            if path not in likely and any(_is_other(rival, path) for rival in rivals):
                continue  # The name stands for another file, which may not be imported yet.
            rank = (
                agreeing,
                path == beside,
                path.name == parts[-1],
                *chosen,
                path.is_relative_to(data_set),
                bool(root) and _has_word(file.stem, root[-1]),  # boxes-test.json and test/
            )
            found.append(_Candidate(image_id, root, rank))
        return sorted(found, key=lambda candidate: candidate.rank, reverse=True)


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[\\/]", name) if part not in ("", "."))


def _is_other(file: Path, image: Path) -> bool:
    try:
        return not file.samefile(image)
    except (OSError, ValueError):
        return False


def _has_word(text: str, word: str) -> bool:
    return f" {' '.join(_words(word))} " in f" {' '.join(_words(text))} "


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _folded(text))


def _folded(name: str) -> str:
    """macOS stores an accent apart from its letter, and Windows ignores case."""
    return unicodedata.normalize("NFC", name).casefold()
