"""The server's accounts. None is ever deleted, since decisions name their authors."""

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError
from capsight.core.words import Role
from capsight.db.tables import Member, Token, User
from capsight.services import access
from capsight.services.accounts import passwords
from capsight.services.accounts.invitations import withdraw_lapsed
from capsight.services.accounts.names import find_user, folded, free_name
from capsight.services.accounts.signing_in import store_password
from capsight.services.accounts.views import Me, PersonView
from capsight.services.home import Home
from capsight.services.members import roles_of
from capsight.services.projects import find_project


def describe(home: Home, user_id: int) -> Me:
    with home.db.read() as session:
        return _me(session, session.get_one(User, user_id))


def list_people(home: Home) -> list[PersonView]:
    with home.db.read() as session:
        return [_view(session, user) for user in session.scalars(select(User).order_by(User.name))]


def add_person(
    home: Home,
    name: str,
    password: str | None = None,
    *,
    admin: bool = False,
    project_name: str | None = None,
    role: Role = Role.ANNOTATOR,
) -> PersonView:
    stored = None if password is None else passwords.hashed(password, folded(name))
    with home.db.write() as session:
        session.add(user := User(name=free_name(session, name, admin=admin), admin=admin))
        session.flush()
        if stored:
            store_password(session, user, stored)
        if project_name is not None:
            project = find_project(session, project_name)
            session.add(Member(project_id=project.id, user_id=user.id, role=role))
        return _view(session, user)


def change_person(
    home: Home, name: str, *, admin: bool | None = None, disabled: bool | None = None
) -> PersonView:
    """Disabling signs the account out everywhere. Its decisions and its roles stay."""
    with home.db.write() as session:
        user = find_user(session, name)
        was_in_charge = user.admin and not user.disabled
        user.admin = user.admin if admin is None else admin
        user.disabled = user.disabled if disabled is None else disabled
        if user.disabled:
            access.revoke(session, user.id)
        if user.admin and not user.disabled:
            if user.password_hash is not None:
                access.retire_owner_link(session)
        elif was_in_charge:
            _hand_over(session, user)
        withdraw_lapsed(session, user.id)
        return _view(session, user)


def _hand_over(session: Session, user: User) -> None:
    can_sign_in = User.password_hash.is_not(None) | (User.name == access.OWNER)
    if not session.scalar(select(exists().where(User.admin, ~User.disabled, can_sign_in))):
        raise ConflictError(
            f'"{user.name}" is the last administrator who can sign in. '
            "Make somebody who has a password an administrator first."
        )
    # They may have kept a link to anybody's account.
    session.execute(delete(Token).filter_by(purpose=access.Purpose.RESET))


def _me(session: Session, user: User) -> Me:
    return Me(
        id=user.id,
        name=user.name,
        admin=user.admin,
        has_password=user.password_hash is not None,
        roles={project.name: role for project, role in roles_of(session, user.id).items()},
    )


def _view(session: Session, user: User) -> PersonView:
    return PersonView(
        **dict(_me(session, user)), disabled=user.disabled, created_at=user.created_at
    )
