"""Rights that one process has at a time, kept in the database: file locks may stop at a machine."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from capsight.core.errors import CapsightError
from capsight.db.database import BUSY_SECONDS
from capsight.db.tables import WorkLease
from capsight.services.clock import database_time
from capsight.services.home import Home
from capsight.services.lifelines import has_died, lifeline

SILENCE = timedelta(seconds=1.5 * BUSY_SECONDS)
"""A process counts as dead after this long. A locked database can delay a live one's heartbeat."""
RENEW_SECONDS = 15.0


def is_gone(session: Session, name: str, heartbeat_at: datetime | None) -> bool:
    return has_died(name) or not heartbeat_at or heartbeat_at < database_time(session) - SILENCE


def holder(session: Session, purpose: str) -> str | None:
    lease = session.get(WorkLease, purpose)
    return None if not lease or is_gone(session, lease.holder, lease.heartbeat_at) else lease.holder


@contextmanager
def leased(
    home: Home, purpose: str, unless: Callable[[Session], bool] = lambda session: False
) -> Iterator[str | None]:
    """Gives the holder's name, or nothing if the lease is another's or `unless` is true."""
    with lifeline() as name:
        with home.db.write() as session:
            free = not holder(session, purpose) and not unless(session)
            if free:
                time = database_time(session)
                session.merge(WorkLease(purpose=purpose, holder=name, heartbeat_at=time))
        if not free:
            yield None
            return
        over = threading.Event()
        renewing = threading.Thread(target=_renew, args=[home, name, over], daemon=True)
        renewing.start()
        try:
            yield name
        finally:
            over.set()
            with suppress(CapsightError), home.db.write(serial=False) as session:  # Or it lapses.
                session.execute(delete(WorkLease).filter_by(holder=name))


def _renew(home: Home, name: str, over: threading.Event) -> None:
    while not over.wait(RENEW_SECONDS):
        with suppress(CapsightError), home.db.write(serial=False) as session:
            own = update(WorkLease).filter_by(holder=name)
            session.execute(own.values(heartbeat_at=database_time(session)))
