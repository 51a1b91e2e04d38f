"""A round's reading of the captions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from capsight.core.boxes import Floats
from capsight.core.detections import Detections
from capsight.core.progress import Progress
from capsight.core.words import Share
from capsight.learning.extractor.selection import Captioned, fit_extractor
from capsight.learning.extractor.table import Extracted, WordTable
from capsight.learning.settings import Settings
from capsight.learning.storage import save_tensors
from capsight.services.home import Home
from capsight.services.rounds.scores import ExtractorScores, score_extractor
from capsight.services.rounds.snapshot import Item, Snapshot


@dataclass(frozen=True)
class Reading:
    extracted: dict[Item, dict[int, Extracted]]
    """For the images that have captions and are not held out for testing."""
    mentioned: Floats
    """By label, how often captions give it when it is there."""
    table: WordTable | None = None
    scores: ExtractorScores | None = None


def read_captions(
    home: Home,
    snapshot: Snapshot,
    shares: Sequence[Share],
    settings: Settings,
    found: Mapping[Item, Detections] | None,
    progress: Progress,
) -> Reading:
    """`found` are the current round's detections, if there is one."""
    items = [
        item
        for item, share in zip(snapshot.items, shares, strict=True)
        if settings.captions and item.captions and share in (Share.TRAIN, Share.VALIDATION)
    ]
    if not items:
        return Reading({}, np.ones(len(snapshot.names), np.float32))

    def captioned(item: Item) -> Captioned:
        # Only complete labels teach: people answer mismatches, which are no fair sample.
        complete = snapshot.positions(item.said.complete)
        present = snapshot.positions(item.said.present) & complete
        return Captioned(item.captions, present, complete - present)

    extractor = fit_extractor(
        [captioned(item) for item in items],
        snapshot.names,
        settings.text_model,
        home.cache,
        settings.seed,
        progress,
    )
    counts = extractor.counts
    return Reading(
        {item: extractor.table.extract(item.captions) for item in items},
        ((counts.right + 1) / (counts.present + 2)).astype(np.float32),
        extractor.table,
        score_extractor(snapshot.names, counts, extractor.name_counts, learned=extractor.learned),
    )


def save_reading(folder: Path, reading: Reading) -> None:
    """Write the extractor into a round's folder."""
    if table := reading.table:
        facts = {"terms": table.terms, "names": table.names.spelled, "agreement": table.agreement}
        logits = {"logits": torch.from_numpy(table.logits)}
        save_tensors(folder / "extractor.safetensors", logits, facts)
