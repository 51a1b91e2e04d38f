"""Counting a round's matches and open mismatches, as they stand now."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.analytics.links import linked
from capsight.core.boxes import Flags, Ints
from capsight.core.succession import GONE, Succession
from capsight.core.words import Split
from capsight.db.tables import Image, Project, Round
from capsight.services.ledger import imports_stamp, settled_pairs
from capsight.services.rounds.comparison import PAIR_BASE
from capsight.services.settlement import Settlement
from capsight.services.workbench.analysis import SIDES, Analysis, Pairs
from capsight.services.workbench.views import LinkCounts

_BITS = 20
"""An image's three sides are summed in one number, with this many bits for each."""


@dataclass(frozen=True, eq=False)
class Counts:
    """Images, by (line, row)."""

    images: Ints
    matches: Ints
    not_detected: Ints
    not_captioned: Ints
    mismatched: Ints

    def at(self, line: int, row: int) -> LinkCounts:
        return LinkCounts(**{name: int(counts[line, row]) for name, counts in vars(self).items()})


@dataclass(frozen=True, eq=False)
class Tally:
    image_rows: Ints
    """−1 for an image that has been removed."""
    row_count: int
    pairs: Pairs
    """Under today's labels, without those images', and without settled mismatches."""
    original: Pairs
    """Under today's labels, with all that the round found."""

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.image_rows + 1, minlength=self.row_count + 1)[1:]

    @cached_property
    def mismatched(self) -> Ints:
        """The images with a mismatch, in each row."""
        flags = np.zeros(len(self.image_rows), dtype=bool)
        flags[self.pairs.images[self.pairs.sides > 0]] = True
        return np.bincount(self.image_rows[flags], minlength=self.row_count)

    @cached_property
    def label_mismatches(self) -> dict[int, int]:
        labels, counts = np.unique(self.pairs.labels[self.pairs.sides > 0], return_counts=True)
        return dict(zip(labels.tolist(), counts.tolist(), strict=True))

    def counts(self, lines: Sequence[Sequence[int]]) -> Counts:
        """For each list of label ids."""
        label_ids, matrix = self._matrix
        members = np.array([np.isin(label_ids, line) for line in lines], dtype=np.int64)
        sums = (matrix @ sparse.csr_array(members.reshape(len(lines), len(label_ids)).T)).tocoo()
        # Which of the sides an image is on, as three bits.
        on = sum(((sums.data >> _BITS * side) % 2**_BITS > 0) << side for side in range(len(SIDES)))
        cells = (sums.col * self.row_count + self.image_rows[sums.row]) * 8 + on
        shape = (len(lines), self.row_count, 8)
        table = np.bincount(cells, minlength=int(np.prod(shape))).reshape(shape)
        wanted = (0b111, 0b001, 0b010, 0b100, 0b110)
        return Counts(*(table[..., np.arange(8) & bits > 0].sum(axis=2) for bits in wanted))

    def links(self, lines: Sequence[Sequence[int]]) -> tuple[Counts, Flags]:
        counts = self.counts(lines)
        return counts, linked(counts.matches, counts.mismatched, self.sizes)

    def ranked(self, label_ids: Sequence[int], row: int, side: int) -> Ints:
        """The positions of a row's images that are on a side, by their summed scores."""
        pairs = self.pairs
        wanted = np.flatnonzero((pairs.sides == side) & (self.image_rows[pairs.images] == row))
        wanted = wanted[np.isin(pairs.labels[wanted], label_ids)]
        images, places = np.unique(pairs.images[wanted], return_inverse=True)
        return images[np.argsort(-np.bincount(places, pairs.scores[wanted]), kind="stable")]

    @cached_property
    def _matrix(self) -> tuple[Ints, sparse.csr_array]:
        pairs = self.pairs
        used = np.bincount(pairs.labels, minlength=1) > 0
        starts = np.bincount(pairs.images + 1, minlength=len(self.image_rows) + 1).cumsum()
        entries = (1 << _BITS * pairs.sides, (used.cumsum() - 1)[pairs.labels], starts)
        return np.flatnonzero(used), sparse.csr_array(entries, (len(starts) - 1, used.sum()))


_rows: WeakKeyDictionary[Analysis, tuple[Hashable, Ints]] = WeakKeyDictionary()
_tallies: WeakKeyDictionary[Analysis, tuple[Settlement, Tally]] = WeakKeyDictionary()


def present_rows(session: Session, project: Project, analysis: Analysis) -> Ints:
    """Each analysed image's row, or −1 if it has since been removed or made a test image."""
    shown = select(Image.id).filter_by(project_id=project.id, split=Split.TRAIN)
    stamp = imports_stamp(session, project)
    known = _rows.get(analysis)
    if known is None or known[0] != stamp:
        there = np.isin(analysis.image_ids, list(session.scalars(shown)))
        known = _rows[analysis] = (stamp, np.where(there, analysis.image_rows, -1))
    return known[1]


def tally(session: Session, project: Project, round_: Round, analysis: Analysis) -> Tally:
    rows = present_rows(session, project, analysis)
    settled = settled_pairs(session, project, round_)
    succession = settled.succession
    known = _tallies.get(analysis)
    if known is None or known[1].image_rows is not rows or known[0] is not settled:
        pairs = analysis.pairs
        kept = rows[pairs.images] >= 0
        doubtful = np.flatnonzero(pairs.sides > 0)
        numbers = analysis.image_ids[pairs.images[doubtful]] * PAIR_BASE + pairs.labels[doubtful]
        kept[doubtful] &= ~among(numbers, settled.mismatches.numbers[settled.settled])
        live = Pairs(*(array[kept] for array in vars(pairs).values()))
        live, pairs = (_under_todays_labels(each, succession) for each in (live, pairs))
        counted = Tally(rows, len(analysis.rows), live, pairs)
        known = _tallies[analysis] = (settled, counted)
    return known[1]


def _under_todays_labels(pairs: Pairs, succession: Succession) -> Pairs:
    if not succession:
        return pairs
    labels = succession.ids(pairs.labels)
    there = np.flatnonzero(labels != GONE)
    _, first = np.unique((pairs.images * PAIR_BASE + labels)[there], return_index=True)
    kept = there[first]
    return Pairs(pairs.images[kept], labels[kept], pairs.sides[kept], pairs.scores[kept])


def among(ascending: Ints, numbers: Sequence[int] | Ints) -> Flags:
    """Which of `ascending` are in `numbers`, without sorting them again."""
    flags = np.zeros(len(ascending) + 1, dtype=bool)
    at = ascending.searchsorted(numbers)
    flags[at[np.append(ascending, -1)[at] == numbers]] = True
    return flags[:-1]
