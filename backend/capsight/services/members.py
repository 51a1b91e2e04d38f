"""Who belongs to a project, and in which role. An administrator is an owner of every project."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.words import Role
from capsight.db.tables import Member, Project, User


def role_in(session: Session, project: Project, user_id: int) -> Role | None:
    """None for somebody who may not open the project."""
    user = session.get(User, user_id)
    if user is None or user.disabled:
        return None
    if user.admin:
        return Role.OWNER
    member = session.get(Member, (project.id, user_id))
    return member.role if member else None


def members_of(session: Session, project: Project) -> list[tuple[User, Role]]:
    """Everybody who may open the project, by name: administrators too, and nobody disabled."""
    belongs = (Member.user_id == User.id) & (Member.project_id == project.id)
    query = select(User, Member.role).outerjoin(Member, belongs).order_by(User.name)
    rows = session.execute(query.where(~User.disabled, User.admin | Member.role.is_not(None)))
    return [(user, Role.OWNER if user.admin else role) for user, role in rows]


def roles_of(session: Session, user_id: int) -> dict[Project, Role]:
    """The projects that somebody may open, by name."""
    if session.get_one(User, user_id).admin:
        return dict.fromkeys(session.scalars(select(Project).order_by(Project.name)), Role.OWNER)
    query = select(Project, Member.role).join(Member).where(Member.user_id == user_id)
    return dict(session.execute(query.order_by(Project.name)).all())
