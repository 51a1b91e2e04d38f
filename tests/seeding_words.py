"""A made-up project whose captions have faults to find. Its extractor is name matching.

| images | captions | detected | gold |
|---|---|---|---|
| 12 | a dog | dog | the first 4 |
| 6 | a hot dog | | the first 2 |
| 5 | a good boy | dog | the first 2 |
| 8 | a table | cup | the first 4 |
| 1, a test image | a secret hot dog | | |
"""

import numpy as np
from sqlalchemy import delete, select

from capsight.core.words import MismatchKind
from capsight.db import tables
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.extractor import Extractor
from capsight.learning.extractor.terms import Names
from capsight.services.rounds.scores import score_extractor
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.words.gold import gold_of
from capsight.services.words.log import last_word_decision_id
from capsight.services.words.stored import RoundWords, save_words
from tests.seeding_views import add_round, seed_views

CUP = "<b>cup</b>"
BOX = (10.0, 10.0, 60.0, 60.0)
GROUPS = {  # images, gold ones, caption, label, mismatch
    "dog": (12, 4, "A dog <i>naps</i> & dreams", "dog", None),
    "hot dog": (6, 2, "A Hot-Dog on a plate", "dog", MismatchKind.NOT_DETECTED),
    "good boy": (5, 2, "Two good boys", "dog", MismatchKind.NOT_CAPTIONED),
    "table": (8, 4, "A table", CUP, MismatchKind.NOT_CAPTIONED),
}


def seed_words(home):
    """The world also has `groups`: the image ids of each row above, by its key in `GROUPS`."""
    total = sum(group[0] for group in GROUPS.values())
    world = seed_views(home, images=total, names=["dog", CUP], trained=False)
    ids, world.groups = iter(world.images), {}
    with home.db.write() as session:
        file = session.scalar(select(tables.AnnotationFile).filter_by(project_id=world.id))
        file.label_ids = [*world.labels.values()]
        session.execute(delete(tables.Caption))
        secret = {"image_id": world.test_images[0], "text": "a secret hot dog"}
        session.add(tables.Caption(**secret, file_id=file.id))
        for name, (count, gold, text, label, kind) in GROUPS.items():
            world.groups[name] = [next(ids) for _ in range(count)]
            for number, image in enumerate(world.groups[name]):
                own = {"image_id": image, "file_id": file.id}
                world.objects[image] = [(world.labels[label], BOX, kind)]
                session.add_all(tables.Caption(**own, text=t) for t in (text, "Something"))
                if number < gold:
                    session.add(tables.CheckedImage(**own))
                if number < gold and name != "hot dog":
                    corners = dict(zip(("x0", "y0", "x1", "y1"), BOX, strict=True))
                    session.add(tables.GoldBox(**own, **corners, label_id=world.labels[label]))
    add_word_round(home, world)
    return world


def add_word_round(home, world):
    """A round that has seen every decision on words."""
    round_ = add_round(home, world)
    snapshot = take_snapshot(home, world.name)
    items = [item for item in snapshot.items if item.image.id in world.images]
    corpus = Corpus.of(Names(snapshot.names), [item.captions for item in items])
    gold = gold_of(corpus, [item.said for item in items], snapshot.label_ids)
    extractor = Extractor.of_names(corpus, gold)
    counts = extractor.counts()
    scores = score_extractor(snapshot.names, counts, counts, learned=False).model_dump()
    with home.db.write() as session:
        session.get(tables.Round, round_.id).scores = {**round_.scores, "extractor": scores}
        last = last_word_decision_id(session, snapshot.project)
    words = RoundWords(np.array(world.images), snapshot.label_ids, extractor)
    save_words(home.path / round_.folder, words, last)
