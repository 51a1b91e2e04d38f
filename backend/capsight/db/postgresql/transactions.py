"""Reads that see one snapshot, and writes that take turns on an advisory lock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psycopg.errors import LockNotAvailable
from sqlalchemy import Connection, event, text
from sqlalchemy.exc import DBAPIError

from capsight.core.errors import CapsightError
from capsight.db import backend, statistics
from capsight.db.postgresql import connecting, failures
from capsight.db.turns import Turns

CONNECTIONS = 10
"""A process's transactions at once, besides its serial write and those opened inside another."""
STALLED_SECONDS = 180
"""A writer that has said nothing for this long is cut off, once another has waited in vain."""
WRITE_LOCK = int.from_bytes(b"capsight")

READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# Each statement takes a new snapshot, so those after the lock see every earlier writer's work.
WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
SERIAL_WRITE = f"{WRITE}; SELECT pg_advisory_xact_lock({WRITE_LOCK})"

_END_STALLED = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
        AND application_name = current_setting('application_name')
        AND wait_event_type = 'Client'
        AND state_change < clock_timestamp() - make_interval(secs => :seconds)
        AND (backend_xid IS NOT NULL
            OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted))
""")


class Postgresql:
    def __init__(self, address: str) -> None:
        url = connecting.parsed(address)
        self.name = connecting.name_of(url)
        self.engine = connecting.engine_for(url, kept=CONNECTIONS + 1)
        event.listen(self.engine, "after_execute", statistics.note_statement)
        self._statistics = statistics.Statistics(self.engine)
        self._turns = Turns(self.name, most=CONNECTIONS)

    @contextmanager
    def transaction(self, *, writes: bool, serial: bool) -> Iterator[Connection]:
        opening = SERIAL_WRITE if serial else WRITE if writes else READ
        with self._turns.writer() if serial else self._turns.other():
            try:
                with self._begun(opening) as connection:
                    loaded = statistics.watched(connection)
                    yield connection
            except DBAPIError as error:
                if isinstance(error.orig, LockNotAvailable):
                    self._end_stalled_writers()
                raise
        if loaded:
            self._statistics.catch_up(loaded)

    def explain(self, error: DBAPIError) -> CapsightError | None:
        return failures.explained(error.orig, self.name)

    def _begun(self, opening: str) -> Connection:
        try:
            return backend.begun(self.engine, opening)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        # That connection was from before a restart, and the pool has now dropped all such.
        return backend.begun(self.engine, opening)

    def _end_stalled_writers(self) -> None:
        with suppress(DBAPIError), self._begun(READ) as connection:
            connection.execute(_END_STALLED, {"seconds": STALLED_SECONDS})
