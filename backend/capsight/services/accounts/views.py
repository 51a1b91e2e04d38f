"""What people are shown of accounts. No secret is in them, but for one that was just made."""

from datetime import datetime

from capsight.core.words import Role
from capsight.services.views import View


class Me(View):
    id: int
    name: str
    admin: bool
    has_password: bool
    roles: dict[str, Role]
    """By the project's name."""


class PersonView(Me):
    disabled: bool
    created_at: datetime


class MemberView(View):
    id: int
    name: str
    role: Role
    admin: bool
    """An administrator is an owner of every project."""
    disabled: bool


class InvitationView(View):
    id: int
    project: str
    role: Role
    note: str
    author: str | None
    """Null if it was made on the command line."""
    expires_at: datetime


class NewInvitation(InvitationView):
    link: str
    """Shown only now."""


class InvitationPreview(View):
    project: str
    role: Role
    author: str | None


class ApiTokenView(View):
    id: str
    name: str
    expires_at: datetime


class NewApiToken(ApiTokenView):
    token: str
    """Shown only now."""


class ResetLink(View):
    name: str
    link: str
    """Shown only now."""
    expires_at: datetime


class AccountName(View):
    name: str
