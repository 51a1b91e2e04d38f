"""The current round's words, as the web process holds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial

import numpy as np
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from capsight.core.boxes import Flags, Floats, Ints
from capsight.core.errors import NotFoundError
from capsight.core.words import CONFIDENT, Share, Split
from capsight.db.tables import Caption, Image, Project, Round, RoundImage
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.evidence import Sightings
from capsight.learning.extractor.extractor import Extractor
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.terms import Names
from capsight.services.annotations import load_captions, usable_annotations
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.labels.results import todays_vectors
from capsight.services.mismatches import imports_stamp
from capsight.services.projects import current_round, every_label, labels_of, succession_of
from capsight.services.rounds.scores import LEAST_PER_LABEL
from capsight.services.rounds.vectors import RoundVectors, load_vectors
from capsight.services.shelf import Shelf, owner_of
from capsight.services.views import ImageCard
from capsight.services.words.gold import gold_of
from capsight.services.words.stored import RoundWords, load_bare_table, load_words
from capsight.services.words.views import CaptionScores, CloudWord


@dataclass(frozen=True, eq=False)
class Opened:
    words: RoundWords
    shown: Flags
    """For each of its images, whether reviewers still see it, and it still has captions."""
    clouds: dict[int, tuple[object, list[CloudWord]]] = field(default_factory=dict)
    """By label id: the last cloud that was made, after what it was made from."""

    @cached_property
    def logits(self) -> Callable[[int, tuple[Rule, ...]], Floats]:
        """The images' logits for a label under rules. The last few are kept."""
        extractor = self.words.extractor
        return lru_cache(maxsize=32)(partial(extractor.table.read, extractor.corpus))


@dataclass(frozen=True, eq=False)
class Subject:
    """One label in one round."""

    opened: Opened
    vectors: RoundVectors
    """With today's labels."""
    label_id: int
    member_ids: Sequence[int]
    """The label, and those that were merged into it."""

    @property
    def extractor(self) -> Extractor:
        return self.opened.words.extractor

    @cached_property
    def label(self) -> int:
        return self.opened.words.label_ids.index(self.label_id)

    @cached_property
    def confidences(self) -> Floats:
        found = self.vectors.found
        seen = Sightings(self.vectors.found_image_ids, found.labels, found.scores)
        return seen.best(self.label_id, self.opened.words.image_ids)

    @property
    def detected(self) -> Flags:
        return self.confidences >= CONFIDENT

    def logits(self, rules: Sequence[Rule]) -> Floats:
        return self.opened.logits(self.label, tuple(rules))

    def given(self, rules: Sequence[Rule]) -> Flags:
        return (self.logits(rules) > 0) & self.opened.shown

    def cards(self, session: Session, project: Project, images: Ints) -> list[ImageCard]:
        """For some of the round's images, less any that have since become test images."""
        ids = self.opened.words.image_ids[images].tolist()
        tested = select(Image.id).where(Image.id.in_(ids), Image.split == Split.TEST)
        hidden = set(session.scalars(tested))
        shown = [image_id for image_id in ids if image_id not in hidden]
        return cards(session, project, current_round(session, project), shown, [self.label_id])

    def scores(self, rules: Sequence[Rule]) -> CaptionScores | None:
        if not self.extractor.folds:
            return None
        gold = self.extractor.gold
        members = np.isin(self.opened.words.label_ids, self.member_ids)
        present = gold.present[:, members].any(axis=1)
        known = gold.known[:, members].all(axis=1) | present
        given = (self.extractor.unseen_logits(self.label, rules) > 0) & known
        precision, recall = (
            100 * (given & present).sum() / whole if whole >= LEAST_PER_LABEL else None
            for whole in (given.sum(), present.sum())
        )
        return CaptionScores(images=present.sum(), precision=precision, recall=recall)


_words: Shelf[RoundWords | None] = Shelf()
_opened: Shelf[Opened] = Shelf()


def find_subject(home: Home, session: Session, project: Project, label_id: int) -> Subject | None:
    """None unless the current round read captions for the label."""
    if all(label.id != label_id for label in labels_of(session, project)):
        raise NotFoundError(f'"{project.name}" has no label with the id {label_id}.')
    round_ = current_round(session, project)
    if round_ is None or label_id not in round_.label_ids:
        return None
    if (opened := _open(home, session, project, round_)) is None:
        return None
    succession = succession_of(session, project)
    vectors = todays_vectors(load_vectors(home, round_), succession)
    return Subject(opened, vectors, label_id, succession.members(label_id))


def _open(home: Home, session: Session, project: Project, round_: Round) -> Opened | None:
    owner, folder = owner_of(session, project.id), home.path / round_.folder
    words = _words.get(
        owner, round_.identity, lambda: load_words(folder) or _index(home, session, project, round_)
    )
    if words is None:
        return None

    def read() -> Opened:
        trained = select(Image.id).filter_by(project_id=project.id, split=Split.TRAIN)
        shown = session.scalars(trained.where(exists().where(Caption.image_id == Image.id))).all()
        return Opened(words, np.isin(words.image_ids, shown))

    return _opened.get(owner, (words, imports_stamp(session, project)), read)


def _index(home: Home, session: Session, project: Project, round_: Round) -> RoundWords | None:
    """For a round that stored no index of its captions."""
    if round_.scores and not round_.scores.get("extractor"):
        return None
    shares = RoundImage.share.in_([Share.TRAIN, Share.VALIDATION])
    used = session.scalars(select(RoundImage.image_id).filter_by(round_id=round_.id).where(shares))
    captions, said = load_captions(session, project), usable_annotations(session, project)
    ids = sorted(captions.keys() & set(used))
    if not ids:
        return None
    named = {label.id: label.name for label in every_label(session, project)}
    today = Names([named[label_id] for label_id in round_.label_ids])
    names, terms, table = load_bare_table(home.path / round_.folder) or (today, None, None)
    corpus = Corpus.of(names, [captions[image_id] for image_id in ids], terms)
    extractor = Extractor.of_names(corpus, gold_of(corpus, [*map(said.get, ids)], round_.label_ids))
    if table and round_.scores["extractor"]["learned"]:
        # That table was fitted to every gold image, so it can be scored on none.
        extractor = replace(extractor, table=table, learned=True, folds=[])
    return RoundWords(np.array(ids), round_.label_ids, extractor)
