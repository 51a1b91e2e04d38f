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
    used = any(any(path.glob(sign)) for sign in (MARK, SQLITE_FILE, "rounds/*"))
    if url:
        database = Database(url, migrate=False)
    elif (path / SQLITE_FILE).exists() and not (path / MARK).exists():
        database = Database(path / SQLITE_FILE, migrate=False)
    elif used:
        return Home(path)  # It refuses a home without its database, and says why.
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
    elif used:
        yield failure(
            f"The home {path} has been used, but {database.name} is empty.",
            "Check CAPSIGHT_DATABASE_URL, or restore a backup into a new home.",
        )
    else:
        yield warning(f"There is no schema in {database.name} yet.", _MADE_LATER)
    return None
