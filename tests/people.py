"""Accounts for tests."""

from argon2 import PasswordHasher
from sqlalchemy import select

from capsight.core.words import Role
from capsight.db.tables import Member, User
from capsight.services.access import Purpose, issue
from capsight.services.accounts import passwords
from capsight.services.projects import find_project

PASSWORD = "a few unrelated words"


def join(home, project, name, role):
    """A session's secret, for a bearer token or the cookie. With no project, a mere account."""
    with home.db.write() as session:
        user = session.scalar(select(User).filter_by(name=name)) or User(name=name)
        session.add(user)
        session.flush()
        if project is not None:
            project_id = find_project(session, project).id
            session.merge(Member(project_id=project_id, user_id=user.id, role=Role(role)))
        return issue(session, user.id, Purpose.SESSION)


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def cheap_hashes(monkeypatch):
    """Real Argon2, at its least cost."""
    monkeypatch.setattr(passwords, "hasher", PasswordHasher(1, 8, 1))
