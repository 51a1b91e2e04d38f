"""Where each project stands."""

from collections.abc import Hashable

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from capsight.db.tables import Caption, Decision, Image, Mismatch, Project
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


def list_projects(home: Home, user_id: int) -> list[ProjectListing]:
    with home.db.read() as session:
        projects = roles_of(session, user_id)
        return [_listing(session, project) for project in projects]


def list_rounds(home: Home, project_name: str) -> list[RoundView]:
    with home.db.read() as session:
        return list(_rounds(session, find_project(session, project_name)).values())


class ProjectWatch:
    """A project's summary, cheap to ask for again: it is counted anew only after a change."""

    def __init__(self, home: Home, project_name: str) -> None:
        self._home = home
        self._name = project_name
        self._counted: tuple[Hashable, ProjectSummary] | None = None

    def summary(self) -> ProjectSummary:
        with self._home.db.read() as session:
            project = find_project(session, self._name)
            stamp = (
                project.current_round,
                last_decision_id(session, project),
                last_word_decision_id(session, project),
                imports_stamp(session, project),
                tuple(label.name for label in labels_of(session, project)),
            )
            if self._counted is None or self._counted[0] != stamp:
                self._counted = (stamp, _count(self._home, session, project))
            return self._counted[1].model_copy(update={"job": latest_job(session, project)})


def _listing(session: Session, project: Project) -> ProjectListing:
    return ProjectListing(
        name=project.name,
        images=_count_images(session, Image.project_id == project.id),
        round=_rounds(session, project).get(project.current_round or 0),
    )


def _count(home: Home, session: Session, project: Project) -> ProjectSummary:
    listing = _listing(session, project)
    round_ = current_round(session, project)
    own, hidden = Image.project_id == project.id, held_out(project, round_)
    mismatched = select(func.count(Mismatch.image_id.distinct())).where(
        still_open(session, project, round_), Mismatch.image_id.not_in(hidden)
    )
    captions = select(func.count(Caption.id)).join(Image).where(own)

    # A decision that was made and undone since the round leaves nothing to learn.
    seen = round_.last_decision_id if round_ else 0
    unlearned = select(func.count(Decision.id)).where(
        Decision.project_id == project.id,
        Decision.id > seen,
        in_force() | (Decision.undoes_id <= seen),
    )
    return ProjectSummary(
        **dict(listing),
        labels=[LabelView.model_validate(label) for label in labels_of(session, project)],
        test_images=_count_images(session, Image.id.in_(hidden)),
        captions=session.execute(captions).scalar_one(),
        gold_images=_count_images(session, own & Image.id.in_(gold_image_ids())),
        mismatched_images=session.execute(mismatched).scalar_one(),
        unlearned_decisions=session.execute(unlearned).scalar_one()
        + unlearned_word_decisions(home, session, project, round_),
        job=None,
    )


def _count_images(session: Session, condition: ColumnElement[bool]) -> int:
    return session.execute(select(func.count(Image.id)).where(condition)).scalar_one()


def _rounds(session: Session, project: Project) -> dict[int, RoundView]:
    return {n: RoundView.model_validate(one) for n, one in lineage(session, project).items()}
