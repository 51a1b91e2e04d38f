"""The files of a resampled project: its features, its round's, and its search index."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from sqlalchemy import select

from benchmarks.scaling.server import INDEX_WIDTH
from benchmarks.setting import PROJECT
from capsight.core.boxes import Ints
from capsight.core.words import Share
from capsight.db.tables import RoundImage
from capsight.learning.descriptors import feature_file, unit
from capsight.learning.extractor.corpus import spans
from capsight.learning.extractor.extractor import Gold
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.rounds.captions import Reading
from capsight.services.rounds.lessons import make_lesson
from capsight.services.rounds.models import load_detector, load_fitted, save_models
from capsight.services.rounds.snapshot import Snapshot
from capsight.services.rounds.stored import stored_rows
from capsight.services.rounds.vectors import load_vectors
from capsight.services.search.catalogue import load_catalogue
from capsight.services.search.index import open_index
from capsight.services.words.stored import RoundWords, load_words, save_words
from capsight.services.workbench.analysing import analyse


def link_features(source: Home, home: Home, snapshot: Snapshot, origins: Ints) -> None:
    """The views that training would cache at this size. A plain one stands in for any lacking."""
    round_ = snapshot.current
    assert round_ is not None
    with home.db.read() as session:
        listed = select(RoundImage.share).filter_by(round_id=round_.id)
        shares = session.scalars(listed.order_by(RoundImage.image_id)).all()
    reading = Reading({item: {} for item in snapshot.items if item.captions}, np.ones(0, "f4"))
    lesson = make_lesson(snapshot, shares, reading, Settings.checked(round_.settings))
    views = {example.picture.digest: example.views for example in lesson.examples}

    key = load_vectors(source, round_).features_key
    digests = {item.image.id: item.image.digest for item in snapshot.items}
    for (image_id, digest), share in zip(digests.items(), shares, strict=True):
        for view in range(views.get(digest, share is not Share.EXCLUDED)):
            link, original = feature_file(home.cache, key, digest, view), digests[origins[image_id]]
            files = (feature_file(source.cache, key, original, one) for one in (view, 0))
            link.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):  # The source may hold one image twice.
                link.hardlink_to(next(file for file in files if file.exists()))


def resample_files(source: Home, home: Home, snapshot: Snapshot, origins: Ints) -> None:
    """The vectors and the captions' index are resampled. The analysis is made anew."""
    round_ = snapshot.current
    assert round_ is not None
    folder = home.path / round_.folder
    vectors = load_vectors(source, round_)
    ids, places = _drawn(vectors.image_ids, origins)
    bounds = np.append(vectors.found_image_ids.searchsorted(vectors.image_ids), len(vectors.found))
    rows, starts = spans(bounds, places)
    vectors = replace(
        vectors,
        image_ids=ids,
        images=vectors.images[places],
        found=vectors.found[rows],
        found_image_ids=ids.repeat(np.diff(starts)),
        found_bytes=vectors.found_bytes[rows],
    )
    vectors.save(folder)
    analyse(home, replace(snapshot, current=None), round_, stored_rows(home, round_), vectors)
    if words := load_words(folder):
        save_words(folder, _resampled_words(words, origins), 0)

    fitted = set(load_fitted(source, round_))
    prints = {item.image.id: item.image.fingerprint for item in snapshot.items}
    seen = [own for image_id, own in prints.items() if prints[origins[image_id]] in fitted]
    save_models(folder, load_detector(source, round_, round_.label_ids), seen)
    _index_at_random(home)


def _drawn(image_ids: Ints, origins: Ints) -> tuple[Ints, Ints]:
    """The ids of these images and their copies, and where each one's original is among them."""
    ids = np.flatnonzero(np.isin(origins, image_ids))
    return ids, image_ids.searchsorted(origins[ids])


def _resampled_words(words: RoundWords, origins: Ints) -> RoundWords:
    """It has no key, so an update fits the extractor again."""
    ids, places = _drawn(words.image_ids, origins)
    gold = words.extractor.gold
    images, rows = _drawn(gold.images, places)
    extractor = replace(
        words.extractor,
        corpus=words.extractor.corpus[places],
        gold=Gold(images, gold.present[rows], gold.known[rows]),
    )
    return RoundWords(ids, words.label_ids, extractor, combination=words.combination)


def _index_at_random(home: Home) -> None:
    """A search reads every vector once, whatever its values."""
    with home.db.read() as session:
        project = find_project(session, PROJECT)
        digests = load_catalogue(session, project).digests
    vectors = np.random.default_rng(0).standard_normal((len(digests), INDEX_WIDTH), np.float32)
    index = open_index(home, Settings.checked(project.settings).siglip_model)
    index.extended(digests, unit(vectors))
