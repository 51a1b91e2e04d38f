"""Whether the database answers, has today's schema, and belongs to the home."""

from collections.abc import Generator
from pathlib import Path

from sqlalchemy import inspect

from capsight.db.database import Database
from capsight.db.pairing import MARK, SQLITE_FILE
from capsight.db.schema import is_current
from capsight.services.doctor.findings import Finding, failure, ok, warning
from capsight.services.home import Home

_MADE_LATER = "`capsight serve` or `capsight import` makes it."


def check_database(path: Path, url: str | None) -> Generator[Finding, None, Home | None]:
    """Returns the home, if it can be opened without being made or migrated."""
    if url:
        database = Database(url, migrate=False)
    elif (path / MARK).exists():
        return Home(path)  # It refuses, and says why.
    elif (path / SQLITE_FILE).exists():
        database = Database(path / SQLITE_FILE, migrate=False)
    else:
        yield warning(f"There is no database in {path} yet.", _MADE_LATER)
        return None
    try:
        with database.read() as session:
            begun = inspect(session.connection()).has_table("alembic_version")
            current = is_current(session.connection())
    finally:
        database.close()
    if current and path.is_dir():
        home = Home(path)
        yield ok(f"Using {database.name}, whose schema is current.")
        return home
    if current:
        yield failure(
            f"There is data in {database.name}, but its home is not at {path}.",
            "Mount the home, and point --home or CAPSIGHT_HOME at it.",
        )
    elif begun:
        yield warning(
            f"An earlier Capsight wrote {database.name}.",
            "The next command upgrades it. Make a backup first, with that earlier version.",
        )
    elif url and any((path / name).exists() for name in (MARK, SQLITE_FILE)):
        yield failure(
            f"The home {path} has a database, but {database.name} is empty.",
            "Set CAPSIGHT_DATABASE_URL to the home's own database, or unset it for SQLite.",
        )
    else:
        yield warning(f"There is no schema in {database.name} yet.", _MADE_LATER)
    return None
