"""Listing and changing a project's members."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, NotFoundError
from capsight.core.words import Role
from capsight.db.tables import Member, Project, User
from capsight.services.accounts.invitations import withdraw_lapsed
from capsight.services.accounts.names import find_user, user_called
from capsight.services.accounts.views import MemberView
from capsight.services.home import Home
from capsight.services.members import members_of
from capsight.services.projects import find_project


def list_members(home: Home, project_name: str) -> list[MemberView]:
    """By name, with the disabled ones last."""
    with home.db.read() as session:
        return _views(session, find_project(session, project_name))


def set_role(
    home: Home,
    project_name: str,
    name: str,
    role: Role | None,
    *,
    may_add: bool = False,
    may_orphan: bool = False,
) -> list[MemberView]:
    """No role removes the member, whose decisions stay.

    `may_add` lets an account in without an invitation; without it, the answer does not tell which
    accounts exist. `may_orphan` lets the last owner go, and leaves the project to administrators.
    """
    with home.db.write() as session:
        project = find_project(session, project_name)
        user = find_user(session, name) if may_add else user_called(session, name)
        member = session.get(Member, (project.id, user.id)) if user else None
        if user and user.admin and not user.disabled:
            raise ConflictError(
                f'"{user.name}" is an administrator, and so an owner of every project.'
            )
        if user is None or not (member or (may_add and role)):
            raise NotFoundError(f'"{project.name}" has no member "{name}". Check its members.')
        if role is not Role.OWNER and not may_orphan and _owners(session, project) == [user.id]:
            raise ConflictError(
                f'"{user.name}" is the last owner of "{project.name}". '
                "Make somebody else an owner first."
            )
        if role is None:
            session.delete(member)
        else:
            session.merge(Member(project_id=project.id, user_id=user.id, role=role))
        session.flush()
        withdraw_lapsed(session, user.id)
        return _views(session, project)


def _owners(session: Session, project: Project) -> list[int]:
    owners = select(Member.user_id).filter_by(project_id=project.id, role=Role.OWNER)
    return list(session.scalars(owners.join(User).where(~User.disabled)))


def _views(session: Session, project: Project) -> list[MemberView]:
    own = select(User, Member.role).join(Member).where(Member.project_id == project.id)
    disabled = session.execute(own.where(User.disabled).order_by(User.name))
    return [
        MemberView(id=user.id, name=user.name, role=role, admin=user.admin, disabled=user.disabled)
        for user, role in (*members_of(session, project), *disabled)
    ]
