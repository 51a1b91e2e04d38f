"""Who is doing what, and undoing one person's work."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AwareDatetime, Field

from capsight.api.dependencies import OpenHome, PathId, QueryId, UserId, needs
from capsight.api.schemas import Body, Id, RequestKey
from capsight.core.words import Role
from capsight.services.sessions import progress, restoring, scope, undoing
from capsight.services.sessions.views import MassUndoView, TeamView, UndoPreview

Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))
]

router = APIRouter(prefix="/projects/{project}")


class UndoScope(Body):
    user_id: Id
    session_id: Id | None = None
    """Only the decisions made in this session."""
    since: Moment | None = None
    """Only those from this time on. It needs a zone, such as Z."""

    def scope(self) -> scope.Scope:
        return scope.Scope(self.user_id, self.session_id, self.since)


class MassUndoIn(UndoScope):
    key: RequestKey
    """Chosen by the client. A request that is sent again counts once."""


@router.get("/team")
def get_team(home: OpenHome, project: str, session: QueryId = None) -> TeamView:
    """Every session's progress, and people's figures: over all sessions, or in `session`."""
    return progress.team_view(home, project, session)


@router.get("/undos/preview", dependencies=[needs(Role.REVIEWER)])
def preview_mass_undo(
    home: OpenHome, project: str, covered: Annotated[UndoScope, Query()]
) -> UndoPreview:
    return scope.preview_undo(home, project, covered.scope())


@router.get("/undos", dependencies=[needs(Role.REVIEWER)])
def list_mass_undos(home: OpenHome, project: str) -> list[MassUndoView]:
    return undoing.list_mass_undos(home, project)


@router.post("/undos", dependencies=[needs(Role.REVIEWER)])
def undo_all(home: OpenHome, reviewer: UserId, project: str, wish: MassUndoIn) -> MassUndoView:
    """Undo a person's decisions, but for those that a colleague built on or vouched for."""
    return undoing.undo_all(home, project, reviewer, wish.key, wish.scope())


@router.post("/undos/{undo_id}/restore", dependencies=[needs(Role.REVIEWER)])
def restore_all(home: OpenHome, reviewer: UserId, project: str, undo_id: PathId) -> MassUndoView:
    """Make the undone decisions again, but for those that clash with later work."""
    return restoring.restore_all(home, project, reviewer, undo_id)
