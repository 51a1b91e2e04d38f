"""The labels to name, and the images to box first."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy.sparse import csr_array, vstack
from sqlalchemy.orm import Session

from capsight.analytics.coverage import Cover, Scenes, candidates, find_scenes
from capsight.core.duplicates import near_duplicates
from capsight.core.errors import NotReadyError
from capsight.db.tables import Project
from capsight.learning.extractor.terms import words
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.labels.names import name_key
from capsight.services.labels.tallies import tally_of
from capsight.services.mismatches import held_out
from capsight.services.projects import current_round, every_label, find_project, succession_of
from capsight.services.rounds.vectors import RoundVectors, load_vectors
from capsight.services.starting.collection import Collection, collection_of
from capsight.services.starting.index import singular
from capsight.services.starting.views import SuggestedLabel
from capsight.services.views import ImageCard

MOST_CHOSEN = 500


def suggest_labels(home: Home, project_name: str, count: int) -> list[SuggestedLabel]:
    """Best first, without the project's labels and those that were merged into them."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        collection, labels = collection_of(session, project), _label_names(session, project)
    names = [name for own in labels for name in own]
    taken = {*map(name_key, names), *("".join(map(singular, words(name))) for name in names)}
    fresh = [noun for noun in collection.nouns if name_key(noun.name) not in taken]
    return [SuggestedLabel.model_validate(noun) for noun in fresh[:count]]


def cards_to_box(home: Home, project_name: str, count: int) -> list[ImageCard]:
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_, vectors = current_round(session, project), None
        with suppress(NotReadyError):
            vectors = load_vectors(home, round_) if round_ else None
        return cards(session, project, round_, first_to_box(session, project, count, vectors))


def first_to_box(
    session: Session, project: Project, count: int, vectors: RoundVectors | None = None
) -> list[int]:
    """The ids of up to `count` images, and of `MOST_CHOSEN` at most, best first.

    The order follows from the images, captions and labels alone, so it holds while people work:
    an image only drops out, once it is gold. With a round's `vectors`, those tell scenes apart.
    """
    collection, labels = collection_of(session, project), _label_names(session, project)
    basis = (labels, project.current_round if vectors else None)
    known, order = collection.order
    if known != basis:
        order = _choose(collection, labels, vectors) if len(collection.ids) else []
        collection.order = (basis, order)
    said = tally_of(session, project).said
    round_ = current_round(session, project)
    hidden = set(session.scalars(held_out(project, round_))) if round_ else set()
    waiting = (n for n in order if n not in hidden and not (n in said and said[n].complete))
    return list(waiting)[:count]


def _label_names(session: Session, project: Project) -> tuple[tuple[str, ...], ...]:
    """For each of today's labels, its name and those of the labels merged into it."""
    names = {label.id: label.name for label in every_label(session, project)}
    succession = succession_of(session, project)
    living = (label for label in names if label not in succession.heirs)
    return tuple(tuple(names[member] for member in succession.members(label)) for label in living)


def _choose(
    collection: Collection, labels: Sequence[Sequence[str]], vectors: RoundVectors | None
) -> list[int]:
    by_label = [csr_array(collection.index.chances(names)[None]) for names in labels]
    chances = csr_array(vstack([csr_array((0, len(collection.ids))), *by_label]).T)
    prints = collection.fingerprints
    rows = candidates(chances)
    copies, _ = near_duplicates([prints[row] for row in rows], collection.test_fingerprints)
    cover = Cover(chances, _scenes(collection, vectors), np.delete(rows, copies))
    chosen: dict[int, bytes] = {}
    for row in cover:
        if not len(near_duplicates([prints[row]], list(chosen.values()))[0]):
            cover.take(row)
            chosen[int(collection.ids[row])] = prints[row]
        if len(chosen) == MOST_CHOSEN:
            break
    return list(chosen)


def _scenes(collection: Collection, vectors: RoundVectors | None) -> Scenes:
    if vectors is None:
        return collection.scenes
    described = np.isin(collection.ids, vectors.image_ids)
    looks = np.zeros((len(described), vectors.images.shape[1]), np.float32)
    looks[described] = vectors.scenes[vectors.image_ids.searchsorted(collection.ids[described])]
    # Images that came after the round make a scene of their own.
    return find_scenes(looks)
