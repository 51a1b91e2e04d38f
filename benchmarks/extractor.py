"""Macro F1 of the label extractor on held-out captions, beside name matching."""

import gzip
import json
from dataclasses import replace

import numpy as np

from benchmarks.setting import Figures, Setting
from capsight.evaluation.label_scores import LabelCounts
from capsight.learning.extractor.selection import Captioned, fit_extractor, given_labels
from capsight.learning.extractor.table import WordTable
from capsight.learning.settings import Settings


def run(setting: Setting) -> Figures:
    """As in a project, all training images have captions, and the first few have labels too.

    The test captions take no part in fitting: the table is only extended to their words.
    """
    train_rows, test_rows = (_rows(setting, name) for name in ("train", "test"))
    names = sorted({label for row in train_rows + test_rows for label in row["labels"]})
    every = frozenset(range(len(names)))

    def captioned(row: dict[str, list[str]]) -> Captioned:
        present = frozenset(names.index(label) for label in row["labels"])
        return Captioned(row["captions"], present, every - present)

    train, test = [*map(captioned, train_rows)], [*map(captioned, test_rows)]
    truth = np.array([[label in image.present for label in sorted(every)] for image in test])

    def f1(table: WordTable) -> float:
        return LabelCounts.of(given_labels(table, test), truth, np.ones_like(truth)).macro_f1

    figures: Figures = {}
    for count in (250,) if setting.quick else (250, 5000):
        unlabelled = [replace(i, present=frozenset(), absent=frozenset()) for i in train[count:]]
        table = fit_extractor(
            [*train[:count], *unlabelled],
            names,
            Settings().text_model,
            setting.cache,
            setting.seed,
            setting.progress,
            also_read=[caption for image in test for caption in image.captions],
        ).table
        figures[f"f1_{count}"] = f1(table)
    return {**figures, "f1_name_matching": f1(WordTable.of_names(table.names, table.terms))}


def _rows(setting: Setting, name: str) -> list[dict[str, list[str]]]:
    with gzip.open(setting.file(f"coco-text/{name}.jsonl.gz")) as lines:
        return [json.loads(line) for line in lines]
