"""What people do with their own accounts."""

from capsight.db.tables import User
from capsight.services.accounts.views import Me
from capsight.services.home import Home
from capsight.services.members import roles_of


def describe(home: Home, user_id: int) -> Me:
    with home.db.read() as session:
        user = session.get_one(User, user_id)
        return Me(
            id=user.id,
            name=user.name,
            admin=user.admin,
            has_password=user.password_hash is not None,
            roles={project.name: role for project, role in roles_of(session, user_id).items()},
        )
