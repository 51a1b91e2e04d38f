"""Undoing all of one person's decisions, as entries of the log under the reviewer's name.

It goes image by image in short transactions, each of which notes how far it came. A request that
was cut short, or that is sent again, goes on from there.
"""

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from capsight.core.annotations import DecisionKind
from capsight.core.errors import ConflictError
from capsight.db.tables import Decision, Lease, MassUndo, Project, User, WordDecision
from capsight.db.tables.base import now
from capsight.db.tables.words import WordDecisionKind
from capsight.services.home import Home
from capsight.services.live.changes import announce
from capsight.services.mismatches import last_decision_id
from capsight.services.projects import find_project
from capsight.services.sessions.scope import (
    Scope,
    answers_in,
    check_scope,
    image_turns,
    sort_out,
    vetoes_in,
    words_in,
)
from capsight.services.sessions.turns import in_turns
from capsight.services.sessions.views import MassUndoView

MOST_LISTED = 50


def undo_all(
    home: Home, project_name: str, reviewer_id: int, key: str, scope: Scope
) -> MassUndoView:
    with home.db.write() as session:
        project = find_project(session, project_name)
        undo = session.scalar(select(MassUndo).filter_by(project_id=project.id, key=key))
        if undo is None:
            undo = _start(session, project, reviewer_id, key, scope)
        elif scope != Scope(undo.user_id, undo.session_id, undo.since):
            raise ConflictError(f'The key "{key}" belongs to another undo. Give each its own key.')
    with home.db.read() as session:
        turns = list(image_turns(session, find_project(session, project_name), scope))

    def turn(session: Session) -> bool:
        project, own = find_project(session, project_name), session.get_one(MassUndo, undo.id)
        if own.finished_at is not None:
            return False
        if not turns:
            own.finished_at = now()
            announce(session, project, "team")
        elif image_ids := [one for one in turns.pop(0) if one > own.undone_up_to]:
            _undo_on(session, project, own, scope, image_ids)
        return own.finished_at is None

    in_turns(home, turn)
    with home.db.read() as session:
        return view_of(session, session.get_one(MassUndo, undo.id))


def list_mass_undos(home: Home, project_name: str) -> list[MassUndoView]:
    """The latest first."""
    with home.db.read() as session:
        listed = select(MassUndo).filter_by(project_id=find_project(session, project_name).id)
        undos = session.scalars(listed.order_by(MassUndo.id.desc()).limit(MOST_LISTED)).all()
        return [view_of(session, undo) for undo in undos]


def entry_key(undo: MassUndo, undone_id: int | str) -> str:
    """No client's key has a slash."""
    return f"undo/{undo.id}/{undone_id}"


def view_of(session: Session, undo: MassUndo) -> MassUndoView:
    plain = (MassUndoView.model_fields.keys() & MassUndo.__table__.columns.keys()) - {"vetoes"}
    return MassUndoView(
        **{name: getattr(undo, name) for name in plain},
        name=session.get_one(User, undo.user_id).name,
        reviewer=session.get_one(User, undo.reviewer_id).name,
        restorer=session.get_one(User, undo.restorer_id).name if undo.restorer_id else None,
        word_decisions=len(undo.word_ids),
        vetoes=len(undo.vetoes),
    )


def _start(
    session: Session, project: Project, reviewer_id: int, key: str, scope: Scope
) -> MassUndo:
    """Note the request, and deal with all but the decisions on images."""
    check_scope(session, project, scope)
    words, vetoes = words_in(session, project, scope), vetoes_in(session, project, scope)
    undo = MassUndo(
        project_id=project.id,
        key=key,
        reviewer_id=reviewer_id,
        user_id=scope.user_id,
        session_id=scope.session_id,
        since=scope.since,
        until_id=last_decision_id(session, project),
        word_ids=[decision.id for decision in words],
        vetoes={str(veto.id): [veto.decision_id, veto.image_id, veto.box] for veto in vetoes},
    )
    session.add(undo)
    session.flush()
    session.add_all(
        WordDecision(
            project_id=project.id,
            key=entry_key(undo, decision.id),
            author_id=reviewer_id,
            kind=WordDecisionKind.UNDO,
            undoes_id=decision.id,
        )
        for decision in reversed(words)
    )
    for veto in vetoes:
        session.delete(veto)
    doubted = update(Lease).where(Lease.id.in_(answers_in(session, project, scope)))
    session.execute(doubted.values(doubted=True))
    announce(session, project, "team")
    return undo


def _undo_on(
    session: Session, project: Project, undo: MassUndo, scope: Scope, image_ids: list[int]
) -> None:
    found = sort_out(session, project, scope, image_ids, undo.until_id)
    shared = {"project_id": project.id, "author_id": undo.reviewer_id, "kind": DecisionKind.UNDO}
    entries = [
        {**shared, "key": entry_key(undo, number), "image_id": image_id, "undoes_id": number}
        for number, image_id in found.going.items()
    ]
    if entries:
        session.connection().execute(insert(Decision), entries)
    undo.undone += len(entries)
    undo.kept += found.built_on + found.vouched
    undo.undone_up_to = image_ids[-1]
