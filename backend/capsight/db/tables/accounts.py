"""Who belongs to which project, who is invited, and who has lately failed to sign in."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from capsight.core.words import Role
from capsight.db.tables.base import Base, now, owned_by


class Member(Base):
    __tablename__ = "members"

    project_id: Mapped[int] = owned_by("projects", primary_key=True, index=False)
    user_id: Mapped[int] = owned_by("users", primary_key=True)
    role: Mapped[Role]


class Invitation(Base):
    """A link that makes one person a member. Using it deletes it."""

    __tablename__ = "invitations"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    project_id: Mapped[int] = owned_by("projects")
    role: Mapped[Role]
    note: Mapped[str]
    """Whom it is meant for. Only owners see it."""
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """None if it was made on the command line."""
    expires_at: Mapped[datetime]


class SignInAttempt(Base):
    """A password that was wrong, or is still being checked."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name_digest: Mapped[str] = mapped_column(index=True)
    """Hashed, since people type passwords into the wrong field."""
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)
