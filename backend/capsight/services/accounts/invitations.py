"""Links that make one person a member of one project."""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.core.words import Role
from capsight.db.tables import Invitation, Member, Project, User
from capsight.db.tables.base import now
from capsight.services.access import digest, new_secret
from capsight.services.accounts import passwords
from capsight.services.accounts.names import free_name
from capsight.services.accounts.signing_in import Entry, enter
from capsight.services.accounts.views import InvitationPreview, InvitationView, NewInvitation
from capsight.services.home import Home
from capsight.services.members import role_in
from capsight.services.projects import find_project

USUAL_DAYS = 7
MOST_DAYS = 30
MOST_OPEN = 1000
LONGEST_NOTE = 200


def invite(
    home: Home,
    project_name: str,
    role: Role,
    site_url: str,
    *,
    author_id: int | None = None,
    note: str = "",
    days: int = USUAL_DAYS,
) -> NewInvitation:
    """The secret follows the link's `#`, which browsers send to no server and so to no log."""
    note = " ".join(note.split())
    if len(note) > LONGEST_NOTE or not note.isprintable():
        raise InputError(f"A note is plain text of up to {LONGEST_NOTE} characters.")
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"An invitation lasts from 1 to {MOST_DAYS} days.")
    secret = new_secret()
    with home.db.write() as session:
        project = find_project(session, project_name)
        session.execute(delete(Invitation).where(Invitation.expires_at <= now()))
        if len(_open(session, project)) >= MOST_OPEN:
            raise ConflictError(f"{MOST_OPEN:,} invitations are open. Revoke some first.")
        made = Invitation(
            digest=digest(secret),
            project_id=project.id,
            role=role,
            note=note,
            author_id=author_id,
            expires_at=now() + timedelta(days=days),
        )
        session.add(made)
        session.flush()
        return NewInvitation(**dict(_view(session, made)), link=f"{site_url}/#invitation={secret}")


def list_invitations(home: Home, project_name: str) -> list[InvitationView]:
    """The open ones, newest first."""
    with home.db.read() as session:
        return [_view(session, one) for one in _open(session, find_project(session, project_name))]


def revoke_invitation(home: Home, project_name: str, invitation_id: int) -> InvitationView:
    with home.db.write() as session:
        for invitation in _open(session, find_project(session, project_name)):
            if invitation.id == invitation_id:
                session.delete(invitation)
                return _view(session, invitation)
    raise NotFoundError(
        f'"{project_name}" has no open invitation {invitation_id}. It may have been used.'
    )


def withdraw_lapsed(session: Session, author_id: int) -> None:
    """Somebody who is no longer an owner must not come back through a link that they kept."""
    for invitation in session.scalars(select(Invitation).filter_by(author_id=author_id)).all():
        project = session.get_one(Project, invitation.project_id)
        if role_in(session, project, author_id) is not Role.OWNER:
            session.delete(invitation)


def preview(home: Home, secret: str) -> InvitationPreview:
    with home.db.read() as session:
        return InvitationPreview.model_validate(_view(session, _find(session, secret)))


def accept_as_new(home: Home, secret: str, name: str, password: str) -> Entry:
    with home.db.read() as session:
        _find(session, secret)
        name = free_name(session, name)
    stored = passwords.hashed(password, name)
    with home.db.write() as session:
        invitation = _find(session, secret)
        session.add(user := User(name=free_name(session, name), password_hash=stored))
        session.flush()
        _use(session, invitation, user.id)
        return enter(session, user)


def accept(home: Home, secret: str, user_id: int) -> None:
    """It lowers nobody's role, and stays open if it gives nothing: its author may try it."""
    with home.db.write() as session:
        invitation = _find(session, secret)
        held = role_in(session, session.get_one(Project, invitation.project_id), user_id)
        if held is None or not held.includes(invitation.role):
            _use(session, invitation, user_id)


def _use(session: Session, invitation: Invitation, user_id: int) -> None:
    session.merge(Member(project_id=invitation.project_id, user_id=user_id, role=invitation.role))
    session.delete(invitation)


def _open(session: Session, project: Project) -> list[Invitation]:
    own = select(Invitation).filter_by(project_id=project.id).order_by(Invitation.id.desc())
    return list(session.scalars(own.where(Invitation.expires_at > now())))


def _find(session: Session, secret: str) -> Invitation:
    invitation = session.scalar(select(Invitation).filter_by(digest=digest(secret)))
    if invitation is None or invitation.expires_at <= now():
        raise NotFoundError(
            "This invitation is incomplete, used, revoked or expired. "
            "Ask whoever sent it for a new one."
        )
    return invitation


def _view(session: Session, invitation: Invitation) -> InvitationView:
    author_id = invitation.author_id
    return InvitationView(
        id=invitation.id,
        project=session.get_one(Project, invitation.project_id).name,
        role=invitation.role,
        note=invitation.note,
        author=None if author_id is None else session.get_one(User, author_id).name,
        expires_at=invitation.expires_at,
    )
