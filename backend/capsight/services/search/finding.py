"""Running a search: filter the images, rank them, and describe one page."""

from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy.orm import Session

from capsight.core.annotations import SAME_OBJECT, Annotation
from capsight.core.boxes import Box, Flags, Floats, Ints, iou
from capsight.core.errors import ConflictError, InputError, NotReadyError
from capsight.db.tables import Project, Round
from capsight.learning.settings import Settings
from capsight.services.annotations import load_annotations, load_captions
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.labels.results import todays_vectors
from capsight.services.mismatches import imports_stamp
from capsight.services.projects import current_round, find_project, succession_of
from capsight.services.review import find_image
from capsight.services.rounds.vectors import load_vectors
from capsight.services.search.boxes import nearest_objects
from capsight.services.search.captions import caption_index, marked
from capsight.services.search.catalogue import Catalogue, load_catalogue
from capsight.services.search.crops import picture_around
from capsight.services.search.filters import Filters, Sifted, sift
from capsight.services.search.index import open_index, rows_of
from capsight.services.search.views import (
    CropState,
    SearchBy,
    SearchCoverage,
    SearchCrop,
    SearchHit,
    SearchPage,
)
from capsight.services.short_calls.calls import EmbedText, Models
from capsight.services.views import ImageCard


@dataclass(frozen=True)
class Query:
    by: SearchBy = SearchBy.CAPTIONS
    text: str = ""
    example: tuple[int, Box] | None = None
    """An image's id and a box in it."""
    filters: Filters = Filters()  # noqa: RUF009 (it is frozen)


def search(
    home: Home, models: Models, project_name: str, query: Query, offset: int, limit: int
) -> SearchPage:
    """Without a text or an example, the images that pass the filters, worst mismatches first."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_ = current_round(session, project)
        catalogue = load_catalogue(session, project)
        filters = query.filters
        if query.by is SearchBy.BOX:  # Its results are detections, however faint.
            filters = replace(filters, least=filters.least or 1e-9)
        sifted = sift(home, session, project, round_, catalogue, filters)
    page = slice(offset, offset + limit)
    run = _Search(home, project, round_, catalogue, sifted, query.filters, page)
    if query.by is SearchBy.BOX:
        if query.example is None:
            raise InputError("Select a box first, to find more like it.")
        return run.by_box(*query.example)
    if not query.text.strip():
        return run.by_severity()
    if query.by is SearchBy.DESCRIPTION:
        return run.by_description(models, query.text.strip())
    return run.by_captions(query.text)


@dataclass(frozen=True, eq=False)
class _Search:
    """No transaction is open while it ranks or waits for a model, so writers never wait for it."""

    home: Home
    project: Project
    round: Round | None
    catalogue: Catalogue
    sifted: Sifted
    filters: Filters
    page: slice

    def by_severity(self) -> SearchPage:
        total, positions = self._best(self.sifted.passing, self.sifted.severity)
        with self.home.db.read() as session:
            found = self._cards(session, self.catalogue.ids[positions])
        return self._answer(total, [SearchHit(image=card) for card in found.values()])

    def by_captions(self, text: str) -> SearchPage:
        with self.home.db.read() as session:
            stamp = imports_stamp(session, self.project)
        index = caption_index(self.home, self.project.id, stamp)
        phrases = index.parse(text)
        image_ids, counts = index.find(phrases)
        matching = self.catalogue.among(image_ids)
        merit = np.zeros(len(matching), np.float32)
        merit[matching] = counts[np.isin(image_ids, self.catalogue.ids)]
        total, positions = self._best(self.sifted.passing & matching, merit)
        with self.home.db.read() as session:
            found = self._cards(session, self.catalogue.ids[positions])
            captions = load_captions(session, self.project, found)
        hits = []
        for card in found.values():
            tried = (marked(caption, phrases) for caption in captions.get(card.id, ()))
            hits.append(SearchHit(image=card, caption=next(filter(None, tried), None)))
        return self._answer(total, hits)

    def by_description(self, models: Models, text: str) -> SearchPage:
        self._trained("Search by description")
        model = Settings.checked(self.project.settings).siglip_model
        index = open_index(self.home, model)
        rows = rows_of(index, self.catalogue)
        indexed, problem = rows >= 0, index.problem(self.project.id)
        if not indexed.any():
            raise NotReadyError(problem or "The images are being indexed, after any running job.")
        vector = np.array(models.ask(EmbedText(model=model, text=text)), dtype=np.float32)
        cosines = index.similarities(vector)[rows]
        total, positions = self._best(self.sifted.passing & indexed, cosines)
        ids = self.catalogue.ids[positions]
        with self.home.db.read() as session:
            found = self._cards(session, ids)
        hits = [
            SearchHit(image=found[image_id], similarity=cosine)
            for image_id, cosine in zip(ids.tolist(), cosines[positions].tolist(), strict=True)
            if image_id in found
        ]
        coverage = SearchCoverage(indexed=int(indexed.sum()), images=len(rows), problem=problem)
        return self._answer(total, hits).model_copy(update={"coverage": coverage})

    def by_box(self, image_id: int, box: Box) -> SearchPage:
        vectors = load_vectors(self.home, self._trained("Search by box"))
        with self.home.db.read() as session:
            image = find_image(session, self.project, image_id)
            vectors = todays_vectors(vectors, succession_of(session, self.project))
        if not iou(box, (0, 0, image.width, image.height)).item():
            raise InputError(f"That box covers none of {image.path}. Select another one.")
        allowed = self.filters.detections(vectors)
        allowed &= np.isin(vectors.found_image_ids, self.catalogue.ids[self.sifted.passing])
        if self.filters.need_a_mismatch:
            allowed &= self.sifted.mismatched(vectors)
        rows, cosines = nearest_objects(self.home, vectors, image, box, allowed)
        ids, detections = vectors.found_image_ids[rows[self.page]], vectors.found[rows[self.page]]
        with self.home.db.read() as session:
            found = self._cards(session, np.append(ids, image_id))
            said = load_annotations(session, self.project, found)
        columns = (ids, detections.labels, detections.boxes, detections.scores, cosines[self.page])
        hits = [
            SearchHit(
                image=found[id_],
                similarity=cosine,
                crop=_crop(found[id_], said.get(id_, Annotation()), label, tuple(place), score),
            )
            for id_, label, place, score, cosine in zip(*(c.tolist() for c in columns), strict=True)
            if id_ in found
        ]
        example = picture_around(found[image_id], box)
        return self._answer(len(rows), hits).model_copy(update={"example": example})

    def _trained(self, what: str) -> Round:
        if self.round is None:
            raise ConflictError(f"{what} starts after the first round. Press Update to train one.")
        return self.round

    def _best(self, passing: Flags, merit: Floats) -> tuple[int, Ints]:
        """How many images pass, and the page's positions in the catalogue."""
        positions = np.flatnonzero(passing)
        return len(positions), positions[np.argsort(-merit[positions], kind="stable")[self.page]]

    def _cards(self, session: Session, image_ids: Ints) -> dict[int, ImageCard]:
        labels = None if self.filters.label is None else [self.filters.label]
        once = list(dict.fromkeys(image_ids.tolist()))
        listed = cards(session, self.project, self.round, once, labels)
        return {card.id: card for card in listed}

    def _answer(self, total: int, hits: list[SearchHit]) -> SearchPage:
        return SearchPage(total=total, offset=self.page.start, items=hits)


def _crop(card: ImageCard, said: Annotation, label: int, box: Box, confidence: float) -> SearchCrop:
    """Where a person has boxed the detected object, theirs is the box that counts."""
    state = CropState.DISMISSED if said.answers(label, box) else CropState.OPEN
    if state is CropState.DISMISSED:
        overlaps = iou(box, [drawn.box for drawn in said.boxes])[0]
        if overlaps.max(initial=0) >= SAME_OBJECT:
            drawn = said.boxes[overlaps.argmax()]
            state, label, box = CropState.BOXED, drawn.label, drawn.box
    around = dict(picture_around(card, box))
    return SearchCrop(**around, label_id=label, state=state, confidence=confidence)
