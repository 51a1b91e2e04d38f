"""Finding the files that nothing kept needs."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from safetensors import SafetensorError, safe_open
from sqlalchemy import select

from capsight.core.errors import StorageError
from capsight.db.tables import Image, Project, PrunedRound, Round
from capsight.services.home import Home
from capsight.services.keeping.contents import (
    ROUNDS,
    STAGING,
    files_under,
    folders_in,
    is_partial,
)
from capsight.services.rounds.vectors import VECTORS

CROP_DAYS = 30
"""A crop's vector is named by a hash, so only its age can tell that no round asks for it."""

_HEX = re.compile(r"[0-9a-f]{32}")
"""The name of a round's folder, and the start of a name that is made from an image's digest."""

Spare = Callable[[str, os.stat_result], bool]
"""Says of a file's name and status whether nothing needs the file."""


class Leftover(StrEnum):
    FEATURES = "features"
    CHECKPOINTS = "checkpoints"
    CROPS = "crops"
    THUMBNAILS = "thumbnails"
    GRIDS = "grids"
    ATTEMPTS = "attempts"


@dataclass(frozen=True)
class Heap:
    """A folder whose files one piece of work wrote together, and may still be reading."""

    kind: Leftover
    folder: Path
    spare: Spare

    def files(self) -> Iterator[tuple[Path, os.stat_result]]:
        for path, facts in files_under(self.folder):
            if is_partial(path.name) or self.spare(path.name, facts):
                yield path, facts


def heaps(home: Home, going: Collection[int]) -> Iterator[Heap]:
    """As if the rounds with the ids `going` were pruned. None lies behind a link."""
    with home.db.read() as session:
        projects = {str(id_) for id_ in session.scalars(select(Project.id))}
        named = set(session.scalars(select(Round.folder)))
        unpruned = Round.id.not_in(select(PrunedRound.round_id))
        whole = session.scalars(select(Round).where(Round.finished(), unpruned))
        kept = [round_ for round_ in whole if round_.id not in going]
        digests: dict[int, set[str]] = defaultdict(set)
        for project_id, digest in session.execute(select(Image.project_id, Image.digest)):
            digests[project_id].add(digest[:32])

    for folder in folders_in(home.path / ROUNDS):
        if _HEX.fullmatch(folder.name) and f"{ROUNDS}/{folder.name}" not in named:
            yield Heap(Leftover.ATTEMPTS, folder, _always)
    for folder in folders_in(home.path):
        if folder.name == STAGING:
            yield Heap(Leftover.ATTEMPTS, folder, _always)

    if features := folders_in(home.cache / "features"):
        readers = _readers(home, kept, {folder.name for folder in features})
        for folder in features:
            needed = [digests[id_] for id_ in readers[folder.name] | readers[None]]
            yield Heap(Leftover.FEATURES, folder, _of_other_images(needed))
    for folder in folders_in(home.cache / "checkpoints"):
        yield Heap(Leftover.CHECKPOINTS, folder, _always)
    for folder in folders_in(home.cache / "crops"):
        yield Heap(Leftover.CROPS, folder, _long_unused)
    for folder in folders_in(home.cache):
        if folder.name.startswith("thumbnails-"):
            yield Heap(Leftover.THUMBNAILS, folder, _of_other_images(digests.values()))
    for folder in folders_in(home.cache / "grids"):
        # A project's outdated layouts are the start of its next ones, which then replace them.
        yield Heap(Leftover.GRIDS, folder, _never if folder.name in projects else _always)


def _readers(home: Home, rounds: list[Round], keys: set[str]) -> Mapping[str | None, set[int]]:
    """By the features' key, the projects that read them. Under None, those that may read any.

    A round's views read the key that they name, and its detector the key of its projection. They
    are the same as a rule, so torch is loaded only if the views leave something in doubt.
    """
    viewed = [_key_of_views(home, round_) for round_ in rounds]
    in_doubt = None in viewed or bool(keys.difference(viewed))
    readers: dict[str | None, set[int]] = defaultdict(set)
    for round_, named in zip(rounds, viewed, strict=True):
        own = _key_of_detector(home, round_) if in_doubt else None
        for key in {named or own, own or named}:
            readers[key].add(round_.project_id)
    return readers


def _key_of_views(home: Home, round_: Round) -> str | None:
    vectors = home.path / round_.folder / VECTORS
    with suppress(OSError, SafetensorError), safe_open(vectors, "np") as file:
        return str(file.metadata()["features_key"])
    return None


def _key_of_detector(home: Home, round_: Round) -> str | None:
    from capsight.learning.features import FeatureCache
    from capsight.services.rounds.models import load_detector

    with suppress(StorageError):
        detector = load_detector(home, round_, round_.label_ids)
        return FeatureCache(home.cache, detector.projection, detector.device).key
    return None


def _of_other_images(needed: Collection[set[str]]) -> Spare:
    return lambda name, _: bool(_HEX.match(name)) and not any(name[:32] in one for one in needed)


def _long_unused(name: str, facts: os.stat_result) -> bool:
    return max(facts.st_atime, facts.st_mtime) < time.time() - CROP_DAYS * 24 * 3600


def _always(name: str, facts: os.stat_result) -> bool:
    return True


def _never(name: str, facts: os.stat_result) -> bool:
    return False
