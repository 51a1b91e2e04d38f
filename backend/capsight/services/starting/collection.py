"""A project's images and captions as starting needs them, read once after each import."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.analytics.coverage import Scenes, find_scenes
from capsight.analytics.wordnet.nouns import noun
from capsight.core.boxes import Floats, Ints
from capsight.core.words import Split
from capsight.db.tables import Image, Project
from capsight.learning.descriptors import unit
from capsight.services.annotations import load_captions
from capsight.services.mismatches import imports_stamp
from capsight.services.shelf import Shelf, owner_of
from capsight.services.starting.index import CaptionIndex
from capsight.services.starting.nouns import Noun, frequent_nouns

TERMS = 400
TOPICS = 24
COLOUR_WEIGHT = 0.5
MINIATURE = (3, 4, 3, 4, 3)
"""The 12×12 colour cells at the end of a fingerprint, as 3×3 blocks."""


@dataclass(eq=False)
class Collection:
    """The training split. Test captions are never read."""

    ids: Ints
    fingerprints: list[bytes]
    test_fingerprints: list[bytes]
    captions: list[list[str]]
    order: tuple[Hashable, list[int]] = field(default=(None, []))
    """The images to box first, with what else they were chosen for."""

    @cached_property
    def index(self) -> CaptionIndex:
        return CaptionIndex(self.captions)

    @cached_property
    def nouns(self) -> list[Noun]:
        return frequent_nouns(self.index)

    @cached_property
    def scenes(self) -> Scenes:
        return find_scenes(np.hstack([self._topics(), COLOUR_WEIGHT * self._colours()]))

    def _topics(self) -> Floats:
        """Latent semantic analysis of the captions' commonest terms, nouns first."""
        images = self.index.presence.sum(axis=0)
        nouns = np.array([bool(noun(term)) or " " in term for term in self.index.terms])
        common = np.lexsort((-images, ~nouns))[:TERMS]
        rarity = np.log((1 + len(self.ids)) / (1 + images[common]), dtype=np.float32)
        weighted = (self.index.presence[:, common] * rarity).tocsr()
        _, topics = np.linalg.eigh((weighted.T @ weighted).toarray())
        return unit(weighted @ topics[:, -TOPICS:])

    def _colours(self) -> Floats:
        size = int(np.prod(MINIATURE))
        cells = np.frombuffer(b"".join(one[-size:] for one in self.fingerprints), np.uint8)
        blocks = cells.reshape(-1, *MINIATURE).mean(axis=(2, 4), dtype=np.float32)
        return unit((blocks - blocks.mean(axis=0)).reshape(len(blocks), -1))


_collections: Shelf[Collection] = Shelf()


def collection_of(session: Session, project: Project) -> Collection:
    def read() -> Collection:
        query = select(Image.id, Image.split, Image.fingerprint).filter_by(project_id=project.id)
        images = session.execute(query.order_by(Image.id)).all()
        train = [image for image in images if image.split is Split.TRAIN]
        captions = load_captions(session, project)
        return Collection(
            np.array([image.id for image in train], dtype=np.int64),
            [image.fingerprint for image in train],
            [image.fingerprint for image in images if image.split is Split.TEST],
            [captions.get(image.id, []) for image in train],
        )

    return _collections.get(owner_of(session, project.id), imports_stamp(session, project), read)
