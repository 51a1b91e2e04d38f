"""Fitting the extractor, and keeping it only if cross-validation says it beats name matching."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from capsight.core.boxes import Flags, Ints
from capsight.core.progress import Progress, silent, tracked
from capsight.evaluation.label_scores import LabelCounts
from capsight.learning.extractor.network import Bags, Vocabulary, fit_table
from capsight.learning.extractor.table import WordTable
from capsight.learning.extractor.terms import Names
from capsight.learning.extractor.vectors import word_vectors

FOLDS = 5
LEAST_EXAMPLES = 10


@dataclass(frozen=True)
class Captioned:
    """An image's captions, and the labels that people found or ruled out in it, if any."""

    captions: Sequence[str]
    present: frozenset[int] = frozenset()
    absent: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Extractor:
    table: WordTable
    learned: bool
    """False when it is plain name matching."""
    counts: LabelCounts
    """Cross-validated."""
    name_counts: LabelCounts


def fit_extractor(
    images: Sequence[Captioned],
    label_names: Sequence[str],
    model: str,
    cache: Path,
    seed: int = 0,
    progress: Progress = silent,
    also_read: Sequence[str] = (),
) -> Extractor:
    """Learn from the `images` with known labels.

    The table covers the terms of all `images`, and of `also_read`, which teaches nothing.
    """
    names = Names(label_names)
    split = [[bag for bag in map(names.terms, image.captions) if bag] for image in images]
    seen = {term for bags in split for bag in bags for term in bag}
    terms = sorted(seen.union(*map(names.terms, also_read)))
    baseline = WordTable.of_names(names, terms)
    examples = [n for n, image in enumerate(images) if split[n] and (image.present or image.absent)]
    taught = [images[n] for n in examples]
    present = _flags([image.present for image in taught], len(label_names))
    known = present | _flags([image.absent for image in taught], len(label_names))
    name_counts = LabelCounts.of(given_labels(baseline, taught), present, known)
    if len(examples) < LEAST_EXAMPLES:
        return Extractor(baseline, False, name_counts, name_counts)

    bags: list[Bags] = [
        [torch.tensor([baseline.rows[term] for term in bag]) for bag in image] for image in split
    ]
    vectors = word_vectors([*terms, *names.spelled], model, cache, progress)
    vocabulary = Vocabulary.of(
        baseline, vectors[: len(terms)], vectors[len(terms) :], [image for image in bags if image]
    )

    def fit(rows: Ints) -> WordTable:
        chosen = [bags[examples[row]] for row in rows]
        return fit_table(vocabulary, chosen, present[rows], known[rows], seed)

    folds = np.arange(len(examples)) % FOLDS
    given = np.zeros_like(present)
    for fold in tracked(range(FOLDS), "Learning labels from captions", progress):
        held = np.flatnonzero(folds == fold)
        given[held] = given_labels(fit(np.flatnonzero(folds != fold)), [taught[n] for n in held])
    counts = LabelCounts.of(given, present, known)
    if counts.macro_f1 < name_counts.macro_f1:
        return Extractor(baseline, False, name_counts, name_counts)
    return Extractor(fit(np.arange(len(examples))), True, counts, name_counts)


def given_labels(table: WordTable, images: Sequence[Captioned]) -> Flags:
    """(images, labels)"""
    found = [frozenset(table.extract(image.captions)) for image in images]
    return _flags(found, table.logits.shape[1])


def _flags(sets: Sequence[frozenset[int]], labels: int) -> Flags:
    flags = np.zeros((len(sets), labels), dtype=bool)
    for row, members in enumerate(sets):
        flags[row, list(members)] = True
    return flags
