"""A round's labels from image evidence, out of the detections of the round before it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from capsight.core.detections import Detections
from capsight.learning.extractor.evidence import (
    Combination,
    Sightings,
    evidenced,
    room,
    under_ceilings,
)
from capsight.learning.extractor.table import Extracted
from capsight.services.rounds.snapshot import Item
from capsight.services.words.log import Choices
from capsight.services.words.stored import RoundWords


def add_evidence(
    words: RoundWords,
    items: Sequence[Item],
    found: Mapping[Item, Detections],
    unseen: Collection[int],
    choices: Sequence[Choices],
) -> tuple[RoundWords, list[dict[int, Extracted]]]:
    """The words with their combination refitted, and for each label the rows that it gives.

    `unseen` are the ids of images that the detector behind `found` was not trained on. Evidence
    gives no label that people have spoken of in that image.
    """
    extractor, ids = words.extractor, words.image_ids
    seen = sightings(items, found, words.label_ids)
    combination = _combination(words, seen, unseen, choices)
    answered = defaultdict(list)
    for row, said in enumerate(item.said for item in items):
        for label_id in said.present | said.absent | {box.label for box in said.rejected}:
            answered[label_id].append(row)

    ceilings = [words.ceilings]
    given: list[dict[int, Extracted]] = [{} for _ in choices]
    for label, (label_id, one) in enumerate(zip(words.label_ids, choices, strict=True)):
        if not one.evidence:
            continue
        ceiling = words.ceilings.best(label_id, ids)
        confidences = under_ceilings(seen.best(label_id, ids), ceiling)
        logits = extractor.table.read(extractor.corpus, label, one.rules)
        chances = combination.chances(confidences, logits)
        unanswered = np.ones(len(items), bool)
        unanswered[answered[label_id]] = False
        rows = evidenced(chances, logits, unanswered, room(extractor, label, one.rules))
        given[label] = {row: Extracted(float(chances[row]), "") for row in rows.tolist()}
        new = rows[ceiling[rows] == 0]
        ceilings.append(Sightings(ids[new], np.full(len(new), label_id), confidences[new]))
    return replace(words, combination=combination, ceilings=Sightings.join(ceilings)), given


def sightings(
    items: Sequence[Item], found: Mapping[Item, Detections], label_ids: Sequence[int]
) -> Sightings:
    each = {item.image.id: found[item] for item in items if item in found}
    every = Detections.join([*each.values()])
    image_ids = np.repeat(np.array([*each], np.int64), [*map(len, each.values())])
    return Sightings(image_ids, np.array(label_ids)[every.labels], every.scores)


def _combination(
    words: RoundWords, seen: Sightings, unseen: Collection[int], choices: Sequence[Choices]
) -> Combination:
    """One for all labels, since few gold images are held out."""
    extractor, gold = words.extractor, words.extractor.gold
    held = np.isin(words.image_ids[gold.images], [*unseen])
    ids, known = words.image_ids[gold.images[held]], gold.known[held]
    confidences = np.stack([seen.best(label_id, ids) for label_id in words.label_ids], axis=1)
    logits = [extractor.unseen_logits(n, one.rules)[held] for n, one in enumerate(choices)]
    return Combination.fitted(
        confidences[known], np.stack(logits, axis=1)[known], gold.present[held][known]
    )
