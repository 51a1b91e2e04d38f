"""The images on which blind answers differ, and how a reviewer settles them."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.db.tables import AnnotationSession, BlindAct, Lease, Project, SessionImage, User
from capsight.db.tables.sessions import LeaseState, Stage
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.image_log import ImageLog
from capsight.services.live.changes import announce
from capsight.services.projects import current_round, find_project, succession_of
from capsight.services.sessions.agreement import compare
from capsight.services.sessions.answers import Answer, detail_of_answer
from capsight.services.sessions.finding import find_session, goal_of, still_in
from capsight.services.sessions.verdicts import answers_on, enter
from capsight.services.sessions.views import (
    BlindAnswer,
    ContestedClaim,
    Dispute,
    DisputeListing,
    DisputePage,
    DisputeReason,
    Settlement,
)
from capsight.services.views import BoxView


def list_disputes(home: Home, project_name: str, session_id: int | None, limit: int) -> DisputePage:
    """Those that wait, in the order of their sessions and images."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        works = select(AnnotationSession.id).filter_by(project_id=project.id)
        works = works if session_id is None else works.filter_by(id=session_id)
        waiting = select(SessionImage).filter_by(stage=Stage.DISPUTED)
        waiting = waiting.where(SessionImage.session_id.in_(works), still_in(session, project))
        items = session.scalars(waiting.order_by(SessionImage.id).limit(limit)).all()
        ids = [item.image_id for item in items]
        shown = {
            one.id: one for one in cards(session, project, current_round(session, project), ids)
        }
        authors = select(Lease.item_id, User.name).join(User).order_by(User.name)
        authors = authors.where(Lease.worked | (Lease.state == LeaseState.FINISHED))
        people = defaultdict(list)
        for item_id, name in session.execute(authors.where(Lease.item_id.in_(i.id for i in items))):
            people[item_id].append(name)
        return DisputePage(
            total=session.execute(
                select(func.count()).select_from(waiting.subquery())
            ).scalar_one(),
            items=[
                DisputeListing(
                    session_id=item.session_id,
                    image=shown[item.image_id],
                    reason=DisputeReason(item.reason or ""),
                    people=people[item.id],
                )
                for item in items
            ],
        )


def dispute(home: Home, project_name: str, session_id: int, image_id: int) -> Dispute:
    """The answers side by side. They can still be seen after it is settled."""
    with home.db.read() as session:
        project, work = find_session(session, project_name, session_id)
        item = _find_dispute(session, work, image_id)
        start, answers = answers_on(session, project, item)

        def name(user_id: int | None) -> str | None:
            return None if user_id is None else session.get_one(User, user_id).name

        return Dispute(
            session=goal_of(work, succession_of(session, project)),
            reason=DisputeReason(item.reason or ""),
            answers=[
                BlindAnswer(
                    user_id=answer.lease.user_id,
                    name=session.get_one(User, answer.lease.user_id).name,
                    finished=answer.lease.state is LeaseState.FINISHED,
                    acts=len(answer.acts),
                    image=detail_of_answer(session, start, answer),
                    contested=_contested(start, answer, answers),
                )
                for answer in answers
            ],
            version=_version(session, item),
            settled_by=name(item.reviewer_id),
            taken_from=name(item.taken_from_id),
        )


def settle(
    home: Home,
    project_name: str,
    session_id: int,
    image_id: int,
    reviewer_id: int,
    take: int | None,
    version: int,
) -> Settlement:
    """Let the answer of the person `take` into the log, or nobody's. The others stay stored."""
    with home.db.write() as session:
        project, work = find_session(session, project_name, session_id)
        item = _find_dispute(session, work, image_id)
        start, answers = answers_on(session, project, item)
        taken = next((answer for answer in answers if answer.lease.user_id == take), None)
        if take is not None and taken is None:
            raise InputError("That person has no answer on this image. Take another, or none.")
        if item.stage is Stage.DISPUTED:
            if version != _version(session, item):
                raise ConflictError("An answer has changed since you opened it. Look again.")
            _take(session, project, item, start, taken)
            item.reviewer_id = reviewer_id
        elif (item.reviewer_id, item.taken_from_id) != (reviewer_id, take):
            reviewer = session.get_one(User, item.reviewer_id).name
            raise ConflictError(f"{reviewer} has already settled this. Edit the image in Review.")
        acts = taken.acts if taken else []
        entered = sum(row.decision_id is not None for row in acts)
        return Settlement(entered=entered, left_out=len(acts) - entered)


def _take(
    session: Session, project: Project, item: SessionImage, start: ImageLog, answer: Answer | None
) -> None:
    if answer:
        enter(session, project, start, answer, vouched=True)
        item.taken_from_id = answer.lease.user_id
    item.stage = Stage.SETTLED
    announce(session, project, "team")


def _find_dispute(session: Session, work: AnnotationSession, image_id: int) -> SessionImage:
    item = session.scalar(select(SessionImage).filter_by(session_id=work.id, image_id=image_id))
    if item is None or item.stage not in (Stage.DISPUTED, Stage.SETTLED):
        raise NotFoundError(
            f'"{work.name}" has no disagreement on image {image_id}. '
            "Answers stay hidden until everybody has finished."
        )
    return item


def _version(session: Session, item: SessionImage) -> int:
    acts = select(func.max(BlindAct.id)).join(Lease).where(Lease.item_id == item.id)
    return session.scalar(acts) or 0


def _contested(start: ImageLog, own: Answer, answers: Sequence[Answer]) -> list[ContestedClaim]:
    others = [other.annotation for other in answers if other is not own] or [start.annotation]
    claims = dict.fromkeys(
        claim
        for other in others
        for claim in compare(start.annotation, own.annotation, other).contested
    )
    return [
        ContestedClaim(
            kind=claim.kind,
            about=BoxView(label_id=box.label, box=box.box) if box else None,
            label_ids=sorted(claim.labels),
        )
        for claim in claims
        for box in [claim.after or claim.before]
    ]
