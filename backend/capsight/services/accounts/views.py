"""What people are shown of accounts. No secret is in them, but for one that was just made."""

from capsight.core.words import Role
from capsight.services.views import View


class Me(View):
    id: int
    name: str
    admin: bool
    has_password: bool
    roles: dict[str, Role]
    """By the project's name."""
