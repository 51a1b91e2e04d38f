"""Macro F1 of the label extractor on the test images, with and without image evidence."""

import time

import numpy as np
from sqlalchemy import select

from benchmarks.rounds import first_round
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.boxes import Flags
from capsight.core.words import Share
from capsight.db.tables import Round, RoundImage
from capsight.evaluation.label_scores import LabelCounts
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.evidence import evidenced, room
from capsight.learning.extractor.table import WordTable
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.rounds.captions import read_captions
from capsight.services.rounds.inheriting import stored_findings
from capsight.services.rounds.lessons import in_share
from capsight.services.rounds.snapshot import Snapshot, take_snapshot
from capsight.services.words.evidence import sightings
from capsight.services.words.log import Choices
from capsight.services.words.panel import label_words


def run(setting: Setting) -> Figures:
    return measure(first_round(setting), setting)


def measure(home: Home, setting: Setting) -> Figures:
    """Evidence is switched on for the labels that the app suggests, and read as an update would.

    Words that only test captions use say nothing, since the table has never met them.
    """
    snapshot = take_snapshot(home, PROJECT)
    assert snapshot.current is not None
    shares = _shares(home, snapshot, snapshot.current)
    found = stored_findings(home, snapshot, snapshot.current, snapshot.items)
    suggested = label_words(home, PROJECT, snapshot.label_ids[0]).suggested_label_ids
    choices = dict.fromkeys(suggested, Choices(evidence=True))
    settings = Settings.checked(setting.training)
    started = time.process_time()
    reading = read_captions(home, snapshot, shares, settings, found, setting.progress, choices)
    seconds = time.process_time() - started
    assert reading.words is not None
    extractor = reading.words.extractor

    test = in_share(snapshot, shares, Share.TEST)
    known = extractor.corpus
    corpus = Corpus.of(known.names, [item.captions for item in test], known.terms)
    seen, ids = sightings(test, found, snapshot.label_ids), np.array([i.image.id for i in test])
    captioned = extractor.table.given(corpus)
    given = captioned.copy()
    for label in snapshot.positions(suggested):
        logits = extractor.table.read(corpus, label)
        chances = reading.words.combination.chances(
            seen.best(snapshot.label_ids[label], ids), logits
        )
        everywhere = np.ones(len(test), bool)
        given[evidenced(chances, logits, everywhere, room(extractor, label, ())), label] = True
    truth = np.array([[id_ in item.said.present for id_ in snapshot.label_ids] for item in test])

    def f1(flags: Flags) -> float:
        return LabelCounts.of(flags, truth, np.ones_like(truth)).macro_f1

    by_name = f1(WordTable.of_names(corpus).given(corpus))
    return {
        "f1_name_matching": by_name,
        "f1_captions": f1(captioned),
        "f1_evidence": f1(given),
        "evidence_gain": f1(given) - by_name,
        "evidence_labels": len(suggested),
        "evidence_precision": 100 * float(truth[given & ~captioned].mean()),
        "reading_cpu_seconds": seconds,
    }


def _shares(home: Home, snapshot: Snapshot, round_: Round) -> list[Share]:
    with home.db.read() as session:
        used = session.scalars(select(RoundImage).filter_by(round_id=round_.id))
        shares = {row.image_id: row.share for row in used}
    return [shares[item.image.id] for item in snapshot.items]
