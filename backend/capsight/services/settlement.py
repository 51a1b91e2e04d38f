"""Which of a round's mismatches are settled."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation
from capsight.core.boxes import Box, Flags
from capsight.core.settling import is_settled
from capsight.core.succession import Succession
from capsight.core.words import CONFIDENT
from capsight.db.tables import Detection, Round
from capsight.services.annotations import IMAGES_A_QUERY
from capsight.services.labels.results import moot_pairs
from capsight.services.rounds.comparison import PAIR_BASE, Mismatches, mismatches_of

Pair = tuple[int, int]
"""The ids of an image and a label."""


@dataclass(frozen=True, eq=False)
class Settlement(Set[Pair]):
    """A flag for each mismatch. As a set, it holds the settled ones, under the round's labels."""

    round: Hashable
    round_id: int
    succession: Succession
    mismatches: Mismatches
    moot: Flags
    """Those that a merge or a removal of labels did away with. They count as settled."""
    settled: Flags

    def __contains__(self, pair: object) -> bool:
        if not isinstance(pair, tuple):
            return False
        numbers, number = self.mismatches.numbers, pair[0] * PAIR_BASE + pair[1]
        at = numbers.searchsorted(number)
        return bool(at < len(numbers) and numbers[at] == number and self.settled[at])

    def __iter__(self) -> Iterator[Pair]:
        images, labels = self.mismatches.images, self.mismatches.labels
        return zip(images[self.settled].tolist(), labels[self.settled].tolist(), strict=True)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.settled))

    @classmethod
    def _from_iterable(cls, it: Iterable[Any]) -> frozenset[Any]:
        return frozenset(it)

    def amended(self, session: Session, said: Mapping[int, Annotation]) -> "Settlement":
        """After these images have changed. It is the very same object if no flag has."""
        images, heirs = self.mismatches.images, self.succession.heirs
        ids = np.fromiter(said, np.int64, len(said))
        spans = zip(images.searchsorted(ids), images.searchsorted(ids + 1), strict=True)
        rows = [row for first, end in spans for row in range(first, end) if not self.moot[row]]
        pairs = [
            (image_id, heirs.get(label) or label)
            for image_id, label in zip(
                images[rows].tolist(), self.mismatches.labels[rows].tolist(), strict=True
            )
        ]
        undecided = {i for i, label in pairs if not is_settled(said[i], label, ())}
        confident = self._confident(session, undecided)
        flags = [is_settled(said[i], label, confident[i, label]) for i, label in pairs]
        if flags == self.settled[rows].tolist():
            return self
        settled = self.settled.copy()
        settled[rows] = flags
        return replace(self, settled=settled)

    def _confident(self, session: Session, image_ids: Collection[int]) -> dict[Pair, list[Box]]:
        """By image and today's label."""
        ids, heirs = sorted(image_ids), self.succession.heirs
        corners = (Detection.x0, Detection.y0, Detection.x1, Detection.y1)
        listed = select(Detection.image_id, Detection.label_id, *corners).where(
            Detection.round_id == self.round_id, Detection.confidence >= CONFIDENT
        )
        boxes: dict[Pair, list[Box]] = defaultdict(list)
        for start in range(0, len(ids), IMAGES_A_QUERY):
            some = listed.where(Detection.image_id.in_(ids[start : start + IMAGES_A_QUERY]))
            for image_id, label, x0, y0, x1, y1 in session.execute(some):
                boxes[image_id, heirs.get(label) or label].append((x0, y0, x1, y1))
        return boxes


def settle(
    session: Session, round_: Round, succession: Succession, said: Mapping[int, Annotation]
) -> Settlement:
    """From all that people have `said`."""
    mismatches = mismatches_of(session, round_)
    merged = [image * PAIR_BASE + label for image, label in moot_pairs(session, round_, succession)]
    moot = np.isin(mismatches.numbers, merged)
    return Settlement(round_.identity, round_.id, succession, mismatches, moot, moot).amended(
        session, said
    )
