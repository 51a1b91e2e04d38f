"""A PostgreSQL server as the database, with the guarantees that SQLite gives."""

from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.dialects import registry
from sqlalchemy.exc import ArgumentError, DBAPIError

from capsight.core.errors import CapsightError, InputError, UnavailableError, disk_full
from capsight.db import backend

WRITE_LOCK = int.from_bytes(b"capsight")
"""The advisory lock that a serial write holds until it commits."""

READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# Each statement takes a new snapshot, so those after the lock see every earlier writer's work.
WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
SERIAL_WRITE = f"{WRITE}; SELECT pg_advisory_xact_lock({WRITE_LOCK})"


class Postgresql:
    def __init__(self, address: str) -> None:
        url = _parsed(address)
        self.name = f"the PostgreSQL database {url.database} at {url.host}:{url.port or 5432}"
        registry.register("postgresql.capsight", "capsight.db.dialect", "Dialect")
        self.engine = create_engine(
            url.set(drivername="postgresql+capsight"),
            connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
            max_overflow=-1,
            use_native_hstore=False,
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)

    def begin(self, *, writes: bool, serial: bool) -> Connection:
        opening = SERIAL_WRITE if serial else WRITE if writes else READ
        try:
            return self._opened(opening)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        return self._opened(opening)  # The pool has dropped its connections from before a restart.

    def _opened(self, opening: str) -> Connection:
        connection = self.engine.connect().execution_options(opening=opening)
        try:
            connection.begin()
        except BaseException:
            connection.close()
            raise
        return connection

    def explain(self, error: DBAPIError) -> CapsightError | None:
        match error.orig:
            case psycopg.errors.DiskFull():
                return disk_full(self.name)
            case psycopg.errors.LockNotAvailable():
                return backend.kept_busy(self.name)
            case psycopg.OperationalError():
                return UnavailableError(
                    f"Cannot reach {self.name}. Check that it is running, then try again."
                )
        return None


def _parsed(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(
            "CAPSIGHT_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE."
        )
    return url


class _Numbers(Loader):
    """Sums and averages as SQLite gives them, in place of `Decimal`."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)


def _configure(connection: psycopg.Connection[Any], record: object) -> None:
    connection.autocommit = True  # `_begin` opens transactions, in place of the driver.
    connection.adapters.register_loader("numeric", _Numbers)
    connection.execute(f"SET jit = off; SET lock_timeout = '{backend.BUSY_SECONDS}s'".encode())


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("opening", WRITE))
