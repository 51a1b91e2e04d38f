"""A project's members and invitations."""

from fastapi import APIRouter, Request

from capsight.api.dependencies import Caller, OpenHome, PathId, needs, needs_person
from capsight.api.routes.entrance import Typed
from capsight.api.schemas import Body
from capsight.core.words import Role
from capsight.services.accounts import invitations, membership
from capsight.services.accounts.views import InvitationView, MemberView, NewInvitation

router = APIRouter(prefix="/projects/{project}")


class RoleIn(Body):
    role: Role


class InvitationIn(RoleIn):
    note: Typed = ""
    """Whom it is meant for. Only owners see it."""
    days: int = invitations.USUAL_DAYS


@router.get("/members")
def list_members(home: OpenHome, project: str) -> list[MemberView]:
    return membership.list_members(home, project)


@router.put("/members/{name}", dependencies=[needs(Role.OWNER)])
def set_role(
    home: OpenHome, caller: Caller, project: str, name: str, new: RoleIn
) -> list[MemberView]:
    """Only an administrator may add an account this way, or demote the last owner."""
    admin = caller.admin
    return membership.set_role(home, project, name, new.role, may_add=admin, may_orphan=admin)


@router.delete("/members/{name}", dependencies=[needs(Role.OWNER)])
def remove_member(home: OpenHome, caller: Caller, project: str, name: str) -> list[MemberView]:
    """Their decisions stay. Only an administrator may remove the last owner."""
    return membership.set_role(home, project, name, None, may_orphan=caller.admin)


@router.get("/invitations", dependencies=[needs(Role.OWNER)])
def list_invitations(home: OpenHome, project: str) -> list[InvitationView]:
    """The open ones, newest first, without their links."""
    return invitations.list_invitations(home, project)


@router.post("/invitations", dependencies=[needs(Role.OWNER), needs_person])
def invite(
    request: Request, home: OpenHome, caller: Caller, project: str, new: InvitationIn
) -> NewInvitation:
    url = request.app.state.site.url
    return invitations.invite(
        home, project, new.role, url, author_id=caller.id, note=new.note, days=new.days
    )


@router.delete("/invitations/{invitation_id}", dependencies=[needs(Role.OWNER)])
def revoke_invitation(home: OpenHome, project: str, invitation_id: PathId) -> InvitationView:
    return invitations.revoke_invitation(home, project, invitation_id)
