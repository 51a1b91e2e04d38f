"""A round's reading of the captions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sqlalchemy import select

from capsight.core.boxes import Floats
from capsight.core.detections import Detections
from capsight.core.errors import StorageError
from capsight.core.progress import Progress
from capsight.core.words import Share
from capsight.db.tables import RoundImage
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.selection import fit_extractor
from capsight.learning.extractor.table import Extracted
from capsight.learning.extractor.terms import Names
from capsight.learning.settings import Settings
from capsight.learning.storage import cache_key
from capsight.services.home import Home
from capsight.services.rounds.scores import ExtractorScores, score_extractor
from capsight.services.rounds.snapshot import Item, Snapshot
from capsight.services.words.evidence import add_evidence
from capsight.services.words.gold import gold_of
from capsight.services.words.kinds import kinds_in
from capsight.services.words.log import Choices, last_word_decision_id, load_choices
from capsight.services.words.stored import RoundWords, load_words, save_words

_METHOD = 2
"""Raised with any change to how the extractor is fitted, so that no older fit is reused."""


@dataclass(frozen=True)
class Reading:
    extracted: dict[Item, dict[int, Extracted]]
    """For the images that have captions and are not held out for testing."""
    mentioned: Floats
    """By label, how often captions give it when it is there."""
    words: RoundWords | None = None
    scores: ExtractorScores | None = None
    last_decision_id: int = 0
    """Of those on words and image evidence."""


def read_captions(
    home: Home,
    snapshot: Snapshot,
    shares: Sequence[Share],
    settings: Settings,
    found: Mapping[Item, Detections] | None,
    progress: Progress,
    choices: Mapping[int, Choices] | None = None,
) -> Reading:
    """`found` are the current round's detections, if there is one.

    `choices`, by label id, take the place of what people have decided.
    """
    with home.db.read() as session:
        last = last_word_decision_id(session, snapshot.project)
        if choices is None:
            choices = load_choices(session, snapshot.project, last)
        round_id = snapshot.current and snapshot.current.id
        held = select(RoundImage.image_id).filter_by(round_id=round_id, share=Share.VALIDATION)
        unseen = set(session.scalars(held))
    items = [
        item
        for item, share in zip(snapshot.items, shares, strict=True)
        if settings.captions and item.captions and share in (Share.TRAIN, Share.VALIDATION)
    ]
    if not items:
        return Reading({}, np.ones(len(snapshot.names), np.float32), last_decision_id=last)

    words = _fitted(home, snapshot, items, settings, progress)
    extractor = words.extractor
    chosen = [choices.get(label_id, Choices()) for label_id in snapshot.label_ids]
    given = [
        extractor.table.extract(extractor.corpus, n, one.rules) for n, one in enumerate(chosen)
    ]
    if found is not None:
        words, evidence = add_evidence(words, items, found, unseen, chosen)
        given = [own | more for own, more in zip(given, evidence, strict=True)]
    extracted: dict[Item, dict[int, Extracted]] = {item: {} for item in items}
    for label, images in enumerate(given):
        for row, one in images.items():
            extracted[items[row]][label] = one

    counts = extractor.counts({label: one.rules for label, one in enumerate(chosen)})
    return Reading(
        extracted,
        ((counts.right + 1) / (counts.present + 2)).astype(np.float32),
        words,
        score_extractor(snapshot.names, counts, extractor.name_counts(), learned=extractor.learned),
        last,
    )


def save_reading(folder: Path, reading: Reading) -> None:
    """Write the extractor into a round's folder."""
    save_words(folder, reading.words, reading.last_decision_id)


def _fitted(
    home: Home, snapshot: Snapshot, items: Sequence[Item], settings: Settings, progress: Progress
) -> RoundWords:
    """The current round's extractor, unless something that it was fitted to has changed."""
    before = None
    if snapshot.current:
        with suppress(StorageError):
            before = load_words(home.path / snapshot.current.folder)
    ids, captions = [item.image.id for item in items], [item.captions for item in items]
    taught = [(item.said.complete, item.said.present & item.said.complete) for item in items]
    labels = (snapshot.label_ids, snapshot.names)
    key = cache_key(_METHOD, ids, captions, taught, labels, settings.text_model, settings.seed)
    if before and before.key == key:
        return before
    corpus = Corpus.of(Names(snapshot.names), captions)
    gold = gold_of(corpus, [item.said for item in items], snapshot.label_ids)
    extractor = fit_extractor(corpus, gold, kinds_in(corpus), settings, home.cache, progress)
    words = RoundWords(np.array(ids), snapshot.label_ids, extractor, key)
    return replace(words, ceilings=before.ceilings) if before else words
