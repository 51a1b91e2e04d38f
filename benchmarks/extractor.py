"""Macro F1 of the label extractor on held-out captions, beside name matching."""

import gzip
import json

import numpy as np

from benchmarks.setting import Figures, Setting
from capsight.core.boxes import Flags
from capsight.evaluation.label_scores import LabelCounts
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.extractor import Gold
from capsight.learning.extractor.selection import fit_extractor
from capsight.learning.extractor.table import WordTable
from capsight.learning.extractor.terms import Names
from capsight.learning.settings import Settings
from capsight.services.words.kinds import kinds_in

Row = dict[str, list[str]]


def run(setting: Setting) -> Figures:
    """As in a project, all training images have captions, and the first few have labels too.

    The test captions take no part in fitting: the table is only extended to their words.
    """
    train_rows, test_rows = (_rows(setting, name) for name in ("train", "test"))
    labels = sorted({label for row in train_rows + test_rows for label in row["labels"]})
    names = Names(labels)
    both = Corpus.of(names, [row["captions"] for row in train_rows + test_rows])
    train, test = (both[rows] for rows in np.split(np.arange(len(both)), [len(train_rows)]))

    def present(rows: list[Row]) -> Flags:
        return np.array([[label in row["labels"] for label in labels] for row in rows])

    def f1(table: WordTable) -> float:
        truth = present(test_rows)
        return LabelCounts.of(table.given(test), truth, np.ones_like(truth)).macro_f1

    figures: Figures = {}
    for count in (250,) if setting.quick else (250, 5000):
        taught = present(train_rows[:count])
        gold = Gold(np.arange(len(taught)), taught, np.ones_like(taught))
        fitted = fit_extractor(
            train,
            gold,
            kinds_in(both),
            Settings(seed=setting.seed),
            setting.cache,
            setting.progress,
        )
        figures[f"f1_{count}"] = f1(fitted.table)
    return {**figures, "f1_name_matching": f1(WordTable.of_names(test))}


def _rows(setting: Setting, name: str) -> list[Row]:
    with gzip.open(setting.file(f"coco-text/{name}.jsonl.gz")) as lines:
        return [json.loads(line) for line in lines]
