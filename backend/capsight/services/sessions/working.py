"""Looking at an image and deciding on it inside a session.

On an overlapped image that was dealt to the person, and until its answers have been compared and
settled, decisions are blind acts. Every other decision goes straight to the log. Neither needs a
lease that is still running, so work that arrives late is kept.
"""

import math
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import DecisionKind, LabelledBox
from capsight.core.errors import ConflictError, NotFoundError
from capsight.db.tables import (
    AnnotationSession,
    BlindAct,
    Lease,
    Project,
    SessionDecision,
    SessionImage,
)
from capsight.db.tables.base import now
from capsight.services.decision_checks import SLACK, Submission, refuse_clashes, validated
from capsight.services.decisions import record
from capsight.services.home import Home
from capsight.services.image_log import load_log
from capsight.services.labels.deciding import refuse_outdated
from capsight.services.review import detail_from
from capsight.services.sessions import answers
from capsight.services.sessions.answers import BLIND_IDS
from capsight.services.sessions.finding import find_session, find_turn, is_blind
from capsight.services.sessions.leases import renew
from capsight.services.sessions.verdicts import conclude_due
from capsight.services.views import ImageDetail


def image_in_session(
    home: Home, project_name: str, session_id: int, user_id: int, image_id: int
) -> ImageDetail:
    with home.db.read() as session:
        _, work = find_session(session, project_name, session_id)
        log = load_log(session, project_name, image_id)
        turn = find_turn(session, work, user_id, image_id)
        if turn is None or not is_blind(turn[0]):
            return detail_from(session, log)
        start = answers.start_of(turn[0], log)
        return answers.detail_of_answer(session, start, answers.answer_of(session, turn[1], start))


def decide_in_session(
    home: Home, project_name: str, session_id: int, user_id: int, submission: Submission
) -> tuple[int, ImageDetail]:
    """Store a decision, unless its key is stored. Returns its id, and the image as it is now."""
    with home.db.write() as session:
        at = now()
        project, work = find_session(session, project_name, session_id)
        turn = find_turn(session, work, user_id, submission.image_id)
        keyed = select(BlindAct).filter_by(session_id=work.id, key=submission.key)
        if earlier := session.scalar(keyed):
            _refuse_other_use(earlier, turn and turn[1], submission)
            number = BLIND_IDS + earlier.id
        elif turn and is_blind(turn[0]):
            number = BLIND_IDS + _store_blind(session, project, *turn, submission).id
            if work.closed_at is not None:
                conclude_due(session, project, work, at, turn[0])
        else:
            number = _store_in_log(session, project, work, user_id, turn and turn[1], submission)
        if turn:
            turn[1].worked = True
            renew(session, project, work, user_id, at)
    return number, image_in_session(home, project_name, session_id, user_id, submission.image_id)


def _store_blind(
    session: Session, project: Project, item: SessionImage, lease: Lease, submission: Submission
) -> BlindAct:
    start = answers.start_of(item, load_log(session, project.name, item.image_id))
    own = answers.answer_of(session, lease, start).log
    act = validated(submission, own.image, own.labels, own.succession)
    refuse_outdated(session, act, own.succession)
    undoes = None if submission.undoes is None else _own_act(session, lease, submission.undoes).id
    today = replace(submission, act=own.succession.act(act), revision=None)
    refuse_clashes(today, own.acts, own.annotation, own.labels)
    answers.begin(session, item)
    row = BlindAct(
        session_id=item.session_id,
        lease_id=lease.id,
        key=submission.key,
        act=answers.as_stored(act),
        undoes_id=undoes,
    )
    session.add(row)
    session.flush()
    return row


def _store_in_log(
    session: Session,
    project: Project,
    work: AnnotationSession,
    user_id: int,
    lease: Lease | None,
    submission: Submission,
) -> int:
    if lease and submission.undoes is not None and submission.undoes > BLIND_IDS:
        entered = _own_act(session, lease, submission.undoes).decision_id
        if entered is None:
            raise ConflictError(
                "The answers on this image have been compared, and a colleague's is in the log. "
                "Edit the image as it is now."
            )
        submission = replace(submission, undoes=entered)
    decision = record(session, project, user_id, submission)
    if lease and session.get(SessionDecision, decision.id) is None:
        session.add(SessionDecision(decision_id=decision.id, session_id=work.id))
    return decision.id


def _own_act(session: Session, lease: Lease, number: int) -> BlindAct:
    row = session.get(BlindAct, number - BLIND_IDS)
    if row is None or row.lease_id != lease.id:
        raise NotFoundError(f"Your answer on this image has no decision {number} to undo.")
    return row


def _refuse_other_use(earlier: BlindAct, lease: Lease | None, submission: Submission) -> None:
    stored, sent = answers.stored_act(earlier), submission.act
    undoes = earlier.undoes_id and BLIND_IDS + earlier.undoes_id
    same = (
        lease is not None
        and (lease.id, sent.kind, sent.before) == (earlier.lease_id, stored.kind, stored.before)
        and submission.undoes == undoes
        and (sent.kind is DecisionKind.COMPLETE or sent.labels == stored.labels)
        and _same_but_for_clipping(sent.after, stored.after)
    )
    if not same:
        raise ConflictError(
            f'The key "{submission.key}" belongs to another decision. Give each its own key.'
        )


def _same_but_for_clipping(sent: LabelledBox | None, stored: LabelledBox | None) -> bool:
    if sent is None or stored is None:
        return sent is stored
    return sent.label == stored.label and math.dist(sent.box, stored.box) <= 2 * SLACK
