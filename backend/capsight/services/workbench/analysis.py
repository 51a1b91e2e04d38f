"""A round's analysis, as it is stored in the round's folder."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import ArrayLike
from safetensors.numpy import save

from capsight.analytics.tree import Tree
from capsight.core.boxes import Floats, Ints
from capsight.core.errors import NotReadyError
from capsight.core.files import write_atomically
from capsight.db.tables import Round
from capsight.services.home import Home
from capsight.services.rounds.mapping import UNREADABLE, mapped, version_of
from capsight.services.shelf import Shelf
from capsight.services.workbench.views import LinkSide

ANALYSIS = "analysis.safetensors"

SIDES = (LinkSide.MATCHED, LinkSide.NOT_DETECTED, LinkSide.NOT_CAPTIONED)
"""What the numbers in `Pairs.sides` stand for."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """The matches and mismatches of images and labels, by image."""

    images: Ints  # positions in the round's images
    labels: Ints  # ids
    sides: Ints
    scores: Floats  # a match's confidence, or a mismatch's severity


@dataclass(frozen=True)
class Row:
    key: str
    terms: list[str | int]
    """What names it: words of its captions, or label ids."""
    representatives: list[int]
    """Image ids, with spare ones."""


@dataclass(frozen=True, eq=False)
class Analysis:
    image_ids: Ints  # (N,), ascending
    image_rows: Ints  # (N,): positions in `rows`
    pairs: Pairs
    rows: list[Row]
    tree: Tree
    captioned: bool
    threshold: float

    @cached_property
    def label_sizes(self) -> dict[int, int]:
        """The images that each label matches or mismatches."""
        labels, counts = np.unique(self.pairs.labels, return_counts=True)
        return dict(zip(labels.tolist(), counts.tolist(), strict=True))

    def rows_of(self, image_ids: ArrayLike) -> Ints:
        """The position of each image's row, or −1."""
        at = self.image_ids.searchsorted(image_ids).clip(max=len(self.image_ids) - 1)
        return np.where(self.image_ids[at] == image_ids, self.image_rows[at], -1)

    def save(self, folder: Path) -> None:
        arrays = {"image_ids": self.image_ids, "image_rows": self.image_rows, **vars(self.pairs)}
        facts = {
            "rows": [asdict(row) for row in self.rows],
            "tree": self.tree.parents,
            "captioned": self.captioned,
            "threshold": self.threshold,
        }
        plain = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        content = save(plain, {"facts": orjson.dumps(facts).decode()})
        write_atomically(folder / ANALYSIS, content, durable=True)


_loaded: Shelf[Analysis] = Shelf()


def load_analysis(home: Home, round_: Round) -> Analysis:
    path = home.path / round_.folder / ANALYSIS
    try:
        return _loaded.get((home.path, round_.project_id), version_of(path), lambda: _read(path))
    except UNREADABLE as error:
        raise NotReadyError(
            "This round's labels and images are being grouped. They will appear in a moment."
        ) from error


def _read(path: Path) -> Analysis:
    arrays, metadata = mapped(path)
    facts = orjson.loads(metadata["facts"])
    return Analysis(
        image_ids=arrays.pop("image_ids"),
        image_rows=arrays.pop("image_rows"),
        pairs=Pairs(**arrays),
        rows=[Row(**row) for row in facts["rows"]],
        tree=Tree(facts["tree"]),
        captioned=facts["captioned"],
        threshold=facts["threshold"],
    )
