"""Second look's flags. A fix is an ordinary decision."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from capsight.api.dependencies import Offset, OpenHome, QueryId, UserId, needs
from capsight.core.words import Role
from capsight.services.second_look import flags
from capsight.services.second_look.claims import KEY
from capsight.services.second_look.views import FlagDismissal, FlagPage

FlagKey = Annotated[str, Path(pattern=KEY)]

router = APIRouter(prefix="/projects/{project}/second-look")


@router.get("")
def list_flags(
    home: OpenHome,
    project: str,
    label: QueryId = None,
    dismissed: bool = False,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> FlagPage:
    """The open flags or the dismissed ones, worst first. 503 while they are being prepared."""
    return flags.list_flags(home, project, flags.Wanted(label, dismissed, offset, limit))


@router.put("/dismissals/{key}", dependencies=[needs(Role.REVIEWER)])
def dismiss_flag(home: OpenHome, author: UserId, project: str, key: FlagKey) -> FlagDismissal:
    """Say that it is right. No later round flags it again."""
    return flags.dismiss(home, project, author, key)


@router.delete("/dismissals/{key}", dependencies=[needs(Role.REVIEWER)])
def reopen_flag(home: OpenHome, project: str, key: FlagKey) -> None:
    """Take a dismissal back. Sending it again does no harm."""
    flags.reopen(home, project, key)
