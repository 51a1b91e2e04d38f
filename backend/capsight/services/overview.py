"""Where each project stands."""

import time
from collections.abc import Hashable

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from capsight.db.tables import Caption, Decision, Image, Mismatch, Project, Round
from capsight.services.annotations import in_force
from capsight.services.history.lineage import lineage
from capsight.services.home import Home
from capsight.services.jobs import latest_job
from capsight.services.members import roles_of
from capsight.services.mismatches import held_out, imports_stamp, last_decision_id, still_open
from capsight.services.projects import current_round, find_project, labels_of
from capsight.services.queue import gold_image_ids
from capsight.services.views import LabelView, ProjectListing, ProjectSummary, RoundView
from capsight.services.words.log import last_word_decision_id, unlearned_word_decisions

REST = 20
"""A paced watch rests this many times as long as it counted."""
LONGEST_REST = 5.0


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
    captions = select(func.count(Caption.id)).join(Image).where(Image.project_id == project.id)
    return ProjectSummary(
        **dict(_listing(session, project)),
        **_count_decided(home, session, project, round_),
        labels=[LabelView.model_validate(label) for label in labels_of(session, project)],
        test_images=_count_images(session, Image.id.in_(held_out(project, round_))),
        captions=session.execute(captions).scalar_one(),
        job=None,
    )


def _count_decided(
    home: Home, session: Session, project: Project, round_: Round | None
) -> dict[str, int]:
    """The fields that a decision can change."""
    mismatched = select(func.count(Mismatch.image_id.distinct())).where(
        still_open(session, project, round_), Mismatch.image_id.not_in(held_out(project, round_))
    )
    # A decision that was made and undone since the round leaves nothing to learn.
    seen = round_.last_decision_id if round_ else 0
    unlearned = select(func.count(Decision.id)).where(
        Decision.project_id == project.id,
        Decision.id > seen,
        in_force() | (Decision.undoes_id <= seen),
    )
    gold = (Image.project_id == project.id) & Image.id.in_(gold_image_ids())
    return {
        "gold_images": _count_images(session, gold),
        "mismatched_images": session.execute(mismatched).scalar_one(),
        "unlearned_decisions": session.execute(unlearned).scalar_one()
        + unlearned_word_decisions(home, session, project, round_),
    }


def _count_images(session: Session, condition: ColumnElement[bool]) -> int:
    return session.execute(select(func.count(Image.id)).where(condition)).scalar_one()


def _rounds(session: Session, project: Project) -> dict[int, RoundView]:
    return {n: RoundView.model_validate(one) for n, one in lineage(session, project).items()}
