"""Making a session."""

from dataclasses import dataclass

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError
from capsight.db.tables import AnnotationSession, Image, Project, SessionImage
from capsight.db.tables.sessions import SessionTask
from capsight.services.home import Home
from capsight.services.live.changes import announce
from capsight.services.mismatches import held_out
from capsight.services.projects import current_round, find_project, labels_of
from capsight.services.sessions.finding import UNDECIDED
from capsight.services.sessions.progress import session_views
from capsight.services.sessions.sources import Source
from capsight.services.sessions.views import SessionView

MOST_IMAGES = 10_000


@dataclass(frozen=True)
class Plan:
    name: str
    task: SessionTask
    label_id: int | None = None
    instructions: str = ""
    images: int = 200
    """At most this many of the source's first images."""
    overlap: float = 0.0
    """The share of them that several people answer."""
    people: int = 2
    batch_size: int = 10


def make_session(
    home: Home, project_name: str, author_id: int, key: str, plan: Plan, source: Source
) -> SessionView:
    """Images that wait in another open session with the same goal are passed over."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        if made := _made_before(session, project, key, plan):
            return made
        _check(session, project, plan)
        own = select(Image.id).filter_by(project_id=project.id)
        hidden = held_out(project, current_round(session, project))
        shown = set(session.scalars(own.where(Image.id.not_in(hidden))))
        waiting = _waiting(session, project, plan)
    chosen: dict[int, None] = {}
    passed_over = False
    for image_id in source.image_ids(home, project_name):
        passed_over |= image_id in waiting
        if image_id in shown and image_id not in waiting:
            chosen[image_id] = None
        if len(chosen) == plan.images:
            break
    with home.db.write() as session:
        project = find_project(session, project_name)
        if made := _made_before(session, project, key, plan):
            return made
        left = set(session.scalars(select(Image.id).where(Image.id.in_(chosen))))
        ids = [image_id for image_id in chosen if image_id in left]
        if not ids:
            raise InputError(
                "Those images all wait in an open session with the same goal. Work on that one, "
                "or close it first."
                if passed_over
                else "There are no images to make a session of. Test images never take part."
            )
        work = _store(session, project, author_id, key, plan, ids)
        announce(session, project, "team")
        return session_views(session, project, work.id)[0]


def overlapped_places(size: int, share: float) -> set[int]:
    """Evenly spread from the first image on, so that agreement shows early and fairly."""
    wanted = max(round(size * share), 1) if share else 0
    return {number * size // wanted for number in range(wanted)}


def _store(
    session: Session, project: Project, author_id: int, key: str, plan: Plan, ids: list[int]
) -> AnnotationSession:
    work = AnnotationSession(
        project_id=project.id,
        key=key,
        name=plan.name,
        task=plan.task,
        label_id=plan.label_id,
        instructions=plan.instructions,
        size=len(ids),
        people=plan.people,
        batch_size=plan.batch_size,
        author_id=author_id,
    )
    session.add(work)
    session.flush()
    shared = overlapped_places(len(ids), plan.overlap)
    rows = [
        {"session_id": work.id, "image_id": one, "wanted": plan.people if place in shared else 1}
        for place, one in enumerate(ids)
    ]
    session.connection().execute(insert(SessionImage), rows)
    return work


def _check(session: Session, project: Project, plan: Plan) -> None:
    if (plan.task is SessionTask.CHECK_LABEL) != (plan.label_id is not None):
        raise InputError('The task "check_label" takes a label, and the other tasks take none.')
    if plan.label_id not in (None, *(label.id for label in labels_of(session, project))):
        raise InputError(f"The project has no label with the id {plan.label_id}.")


def _made_before(session: Session, project: Project, key: str, plan: Plan) -> SessionView | None:
    work = session.scalar(select(AnnotationSession).filter_by(project_id=project.id, key=key))
    if work is None:
        return None
    if (work.name, work.task) != (plan.name, plan.task):
        raise ConflictError(f'The key "{key}" belongs to the session "{work.name}". Use another.')
    return session_views(session, project, work.id)[0]


def _waiting(session: Session, project: Project, plan: Plan) -> set[int]:
    alike = select(AnnotationSession.id).filter_by(
        project_id=project.id, closed_at=None, task=plan.task, label_id=plan.label_id
    )
    undecided = select(SessionImage.image_id).where(SessionImage.stage.in_(UNDECIDED))
    return set(session.scalars(undecided.where(SessionImage.session_id.in_(alike))))
