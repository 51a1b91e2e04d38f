"""Bringing a database to the newest schema."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from capsight.core.errors import StorageError

MIGRATIONS = Path(__file__).parent / "migrations"


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, since importing Alembic slows every command."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    stored = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if stored is not None and stored not in revisions():
        raise StorageError("A newer Capsight wrote this home. Upgrade Capsight to open it.")
    return bool(stored == revisions()[-1])


def upgrade(connection: Connection) -> None:
    """Run the missing migrations inside the connection's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
