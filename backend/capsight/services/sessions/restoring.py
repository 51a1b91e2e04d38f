"""Putting right a mass undo that was a mistake.

An undo cannot be undone, so the decisions are made again at the end of the log, under their author
and with their session and vetoes. One that clashes with what people did since is left out.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, insert, select, update
from sqlalchemy.orm import Session

from capsight.core.annotations import Act, DecisionKind
from capsight.core.errors import ConflictError, NotFoundError
from capsight.core.succession import Succession
from capsight.db.tables import (
    Decision,
    Image,
    Lease,
    MassUndo,
    Project,
    SessionDecision,
    Veto,
    WordDecision,
)
from capsight.db.tables.base import now
from capsight.services.annotations import act_of
from capsight.services.home import Home
from capsight.services.labels.deciding import refuse_outdated
from capsight.services.live.changes import announce
from capsight.services.projects import find_project, succession_of
from capsight.services.sessions.dependence import restorable
from capsight.services.sessions.scope import Scope, answers_in, in_portions, standing_acts
from capsight.services.sessions.turns import in_turns
from capsight.services.sessions.undoing import entry_key, view_of
from capsight.services.sessions.views import MassUndoView
from capsight.services.words.log import standing

_COPIED = ("project_id", "image_id", "author_id", "kind")
_BOXES = ("before_label_id", "before_box", "after_label_id", "after_box")


def restore_all(home: Home, project_name: str, reviewer_id: int, undo_id: int) -> MassUndoView:
    """However often it is asked for, each decision returns once."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        undo = session.get(MassUndo, undo_id)
        if undo is None or undo.project_id != project.id:
            raise NotFoundError(f'"{project.name}" has no mass undo {undo_id}.')
        if undo.restorer_id is None:
            # One that is still running stops here.
            undo.restorer_id, undo.finished_at = reviewer_id, undo.finished_at or now()
            _restore_words(session, project, undo)
            _restore_vetoes(session, undo)
            answers = answers_in(session, project, Scope(undo.user_id, undo.session_id, undo.since))
            session.execute(update(Lease).where(Lease.id.in_(answers)).values(doubted=False))
    with home.db.read() as session:
        entries = select(Decision.image_id).filter_by(project_id=undo.project_id)
        image_ids = session.scalars(entries.where(_made_by(undo)).order_by(Decision.image_id))
        turns = list(in_portions(Counter(image_ids)))

    def turn(session: Session) -> bool:
        project, own = find_project(session, project_name), session.get_one(MassUndo, undo_id)
        if not turns:
            own.restored_at = own.restored_at or now()
            announce(session, project, "team")
        elif image_ids := [one for one in turns.pop(0) if one > own.restored_up_to]:
            _restore_on(session, project, own, image_ids)
        return own.restored_at is None

    in_turns(home, turn)
    with home.db.read() as session:
        return view_of(session, session.get_one(MassUndo, undo_id))


def _made_by(undo: MassUndo) -> ColumnElement[bool]:
    return Decision.key.startswith(entry_key(undo, ""))


def _restore_on(session: Session, project: Project, undo: MassUndo, image_ids: list[int]) -> None:
    succession = succession_of(session, project)
    own = Decision.image_id.in_(image_ids) & _made_by(undo)
    undone_at = dict(session.execute(select(Decision.image_id, Decision.id).where(own)).all())
    listed = select(Decision).where(Decision.id.in_(select(Decision.undoes_id).where(own)))
    undone = {one.id: one for one in session.scalars(listed.order_by(Decision.id))}
    acts: dict[int, dict[int, Act]] = defaultdict(dict)
    for decision in undone.values():
        if _still_true(session, act_of(decision), succession):
            acts[decision.image_id][decision.id] = succession.act(act_of(decision))
    others = standing_acts(session, project, image_ids)
    returning = [
        undone[number]
        for image_id in acts
        for number in restorable(acts[image_id], others[image_id], undone_at[image_id])
    ]
    if returning:
        _make_again(session, undo, returning, succession)
    undo.restored += len(returning)
    undo.restored_up_to = image_ids[-1]


def _still_true(session: Session, act: Act, succession: Succession) -> bool:
    try:
        refuse_outdated(session, act, succession)
    except ConflictError:
        return False
    return True


def _make_again(
    session: Session, undo: MassUndo, decisions: Sequence[Decision], succession: Succession
) -> None:
    former = {f"again/{undo.id}/{decision.id}": decision.id for decision in decisions}
    rows: list[dict[str, Any]] = [
        {name: getattr(decision, name) for name in (*_COPIED, *_BOXES)}
        | {"key": key, "label_ids": _looked_for(decision, succession)}
        for key, decision in zip(former, decisions, strict=True)
    ]
    session.connection().execute(insert(Decision), rows)
    made = select(Decision.key, Decision.id).filter_by(project_id=undo.project_id)
    copies = {
        former[key]: id_ for key, id_ in session.execute(made.where(Decision.key.in_(former)))
    }
    links = select(SessionDecision).where(SessionDecision.decision_id.in_(copies))
    if linked := [
        {"decision_id": copies[link.decision_id], "session_id": link.session_id}
        for link in session.scalars(links)
    ]:
        session.connection().execute(insert(SessionDecision), linked)
    for veto in session.scalars(select(Veto).where(Veto.decision_id.in_(copies))).all():
        veto.decision_id = copies[veto.decision_id]


def _looked_for(decision: Decision, succession: Succession) -> list[int]:
    """An image is complete for a merged label only if each of its parts was looked for."""
    if decision.kind is not DecisionKind.COMPLETE or not succession:
        return decision.label_ids
    seen = set(decision.label_ids)
    seen |= {merge.label for merge in succession.merges if merge.last_decision_id < decision.id}
    return sorted(one for one in succession.todays(seen) if seen >= set(succession.members(one)))


def _restore_words(session: Session, project: Project, undo: MassUndo) -> None:
    """But for those that a later decision on the same word and label has overruled."""
    others = standing(session, project)
    for number in undo.word_ids:
        own = session.get_one(WordDecision, number)
        later = (one for one in others if one.id > number and one.phrase == own.phrase)
        if labels := set(own.label_ids).difference(*(one.label_ids for one in later)):
            session.add(
                WordDecision(
                    project_id=project.id,
                    key=f"again/{undo.id}/{number}",
                    author_id=own.author_id,
                    kind=own.kind,
                    label_ids=sorted(labels),
                    phrase=own.phrase,
                )
            )


def _restore_vetoes(session: Session, undo: MassUndo) -> None:
    for decision_id, image_id, box in undo.vetoes.values():
        if image_id is None or session.get(Image, image_id) is not None:
            place = {"decision_id": decision_id, "image_id": image_id, "box": box}
            session.add(Veto(**place, author_id=undo.user_id))
