"""The one clock that every machine shares."""

from datetime import UTC, datetime

from sqlalchemy import DateTime, func, select
from sqlalchemy.orm import Session

from capsight.db.tables.base import now


def database_time(session: Session) -> datetime:
    if session.get_bind().dialect.name == "sqlite":  # Its users are all on this machine.
        return now()
    time = select(func.clock_timestamp(type_=DateTime(timezone=True)))
    return session.scalars(time).one().astimezone(UTC)
