"""Where each project stands."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from capsight.core.boxes import Ints
from capsight.db.tables import Caption, Decision, Image, Project, Round
from capsight.services.annotations import in_force
from capsight.services.history.lineage import lineage
from capsight.services.home import Home
from capsight.services.jobs import latest_job
from capsight.services.ledger import imports_stamp, last_decision_id, settled_pairs, tally_of
from capsight.services.members import roles_of
from capsight.services.mismatches import held_out
from capsight.services.projects import current_round, find_project, labels_of
from capsight.services.shelf import Shelf, owner_of
from capsight.services.views import LabelView, ProjectListing, ProjectSummary, RoundView
from capsight.services.words.log import last_word_decision_id, unlearned_word_decisions

REST = 20
"""A paced watch rests this many times as long as it counted."""
LONGEST_REST = 5.0


@dataclass(frozen=True)
class _Stock:
    """What only an import or a round changes."""

    images: int
    captions: int
    hidden: Ints


_stocks: Shelf[_Stock] = Shelf()


def list_projects(home: Home, user_id: int) -> list[ProjectListing]:
    with home.db.read() as session:
        projects = roles_of(session, user_id)
        return [_listing(session, project) for project in projects]


def list_rounds(home: Home, project_name: str) -> list[RoundView]:
    with home.db.read() as session:
        return list(_rounds(session, find_project(session, project_name)).values())


class ProjectWatch:
    """A project's summary, cheap to ask for again: it is counted anew only after a change.

    If `paced`, decisions alone have it counted again only once it has rested. However large the
    project and its team, counting then takes a small share of the time.
    """

    def __init__(self, home: Home, project_name: str, *, paced: bool = False) -> None:
        self._home = home
        self._name = project_name
        self._rest = REST if paced else 0
        self._rested_at = 0.0
        self._stamp: Hashable = None
        self._counted: tuple[int, ProjectSummary] | None = None

    def summary(self) -> ProjectSummary:
        with self._home.db.read() as session:
            project = find_project(session, self._name)
            stamp = (
                project.current_round,
                last_word_decision_id(session, project),
                imports_stamp(session, project),
                tuple((label.id, label.name) for label in labels_of(session, project)),
            )
            last = last_decision_id(session, project)
            began = time.monotonic()
            if self._counted is None or self._stamp != stamp:
                self._stamp, self._counted = stamp, (last, _count(self._home, session, project))
            elif self._counted[0] != last and began >= self._rested_at:
                round_ = current_round(session, project)
                counts = _count_decided(self._home, session, project, round_)
                self._counted = (last, self._counted[1].model_copy(update=counts))
                spent = time.monotonic() - began
                self._rested_at = time.monotonic() + min(self._rest * spent, LONGEST_REST)
            return self._counted[1].model_copy(update={"job": latest_job(session, project)})


def _listing(session: Session, project: Project) -> ProjectListing:
    return ProjectListing(
        name=project.name,
        images=_count_images(session, Image.project_id == project.id),
        round=_rounds(session, project).get(project.current_round or 0),
    )


def _count(home: Home, session: Session, project: Project) -> ProjectSummary:
    round_ = current_round(session, project)
    stock = _stock(session, project, round_)
    return ProjectSummary(
        name=project.name,
        images=stock.images,
        round=_rounds(session, project).get(project.current_round or 0),
        labels=[LabelView.model_validate(label) for label in labels_of(session, project)],
        test_images=len(stock.hidden),
        captions=stock.captions,
        job=None,
        **_count_decided(home, session, project, round_),
    )


def _stock(session: Session, project: Project, round_: Round | None) -> _Stock:
    def count() -> _Stock:
        own = Image.project_id == project.id
        captions = select(func.count(Caption.id)).join(Image).where(own)
        hidden = np.fromiter(session.scalars(held_out(project, round_)), np.int64)
        return _Stock(_count_images(session, own), session.execute(captions).scalar_one(), hidden)

    stamp = (round_ and round_.identity, imports_stamp(session, project))
    return _stocks.get(owner_of(session, project.id), stamp, count)


def _count_decided(
    home: Home, session: Session, project: Project, round_: Round | None
) -> dict[str, int]:
    """The fields that a decision can change."""
    mismatched = 0
    if round_ is not None:
        settlement = settled_pairs(session, project, round_)
        images = settlement.mismatches.images[~settlement.settled]
        mismatched = len(np.setdiff1d(images, _stock(session, project, round_).hidden))
    # A decision that was made and undone since the round leaves nothing to learn.
    seen = round_.last_decision_id if round_ else 0
    unlearned = select(func.count(Decision.id)).where(
        Decision.project_id == project.id,
        Decision.id > seen,
        in_force() | (Decision.undoes_id <= seen),
    )
    return {
        "gold_images": tally_of(session, project).gold_images,
        "mismatched_images": mismatched,
        "unlearned_decisions": session.execute(unlearned).scalar_one()
        + unlearned_word_decisions(home, session, project, round_),
    }


def _count_images(session: Session, condition: ColumnElement[bool]) -> int:
    return session.execute(select(func.count(Image.id)).where(condition)).scalar_one()


def _rounds(session: Session, project: Project) -> dict[int, RoundView]:
    return {n: RoundView.model_validate(one) for n, one in lineage(session, project).items()}
