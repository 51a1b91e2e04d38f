"""Where a session's images come from. Each source gives them in the order of their worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Protocol

import numpy as np

from capsight.services.asking.questions import questions
from capsight.services.home import Home
from capsight.services.open_mismatches import open_mismatches, severities
from capsight.services.projects import find_project
from capsight.services.queue import Filters, review_queue
from capsight.services.search.catalogue import load_catalogue
from capsight.services.search.finding import Query, search
from capsight.services.short_calls.calls import Models
from capsight.services.workbench.clusters import image_cluster
from capsight.services.workbench.reading import arranged_round

PAGE = 500
"""Lists are read a page at a time, so that no read holds writers up for long."""


class Source(Protocol):
    def image_ids(self, home: Home, project_name: str) -> Iterator[int]:
        """They may repeat, and need not be images that people may see."""


@dataclass(frozen=True)
class Picked:
    ids: Sequence[int]

    def image_ids(self, home: Home, project_name: str) -> Iterator[int]:
        return iter(self.ids)


@dataclass(frozen=True)
class Cluster:
    """A row of the Overview, worst mismatches first."""

    row: str

    def image_ids(self, home: Home, project_name: str) -> Iterator[int]:
        with home.db.read() as session:
            project = find_project(session, project_name)
            round_ = arranged_round(session, project)
            ids = image_cluster(home, session, project, round_, self.row).image_ids
            catalogue = load_catalogue(session, project)
            severity = severities(open_mismatches(session, project, round_, catalogue), catalogue)
        own = catalogue.among(ids)
        yield from catalogue.ids[own][np.argsort(-severity[own], kind="stable")].tolist()


@dataclass(frozen=True)
class Queued:
    """The review queue, or the images that have one label."""

    label: int | None = None
    by_gain: bool = False
    """The images of the open questions go first."""

    def image_ids(self, home: Home, project_name: str) -> Iterator[int]:
        for offset in count(0, PAGE) if self.by_gain else ():
            asked = questions(home, project_name, self.label, offset, PAGE).items
            yield from (question.image.id for question in asked)
            if len(asked) < PAGE:
                break
        for offset in count(0, PAGE):
            cards = review_queue(home, project_name, Filters(self.label), offset, PAGE).items
            yield from (card.id for card in cards)
            if len(cards) < PAGE:
                return


@dataclass(frozen=True)
class Searched:
    models: Models
    query: Query

    def image_ids(self, home: Home, project_name: str) -> Iterator[int]:
        for offset in count(0, PAGE):
            page = search(home, self.models, project_name, self.query, offset, PAGE)
            yield from (hit.image.id for hit in page.items)
            if offset + PAGE >= page.total:
                return
