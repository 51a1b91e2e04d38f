"""From a URL to a pool of connections."""

import json
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.dialects import registry
from sqlalchemy.exc import ArgumentError

from capsight.core.errors import InputError, StorageError
from capsight.db import backend

OPTIONS = {
    "application_name": "capsight",
    "target_session_attrs": "read-write",
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
"""For libpq. The URL's query overrides them."""

SETTINGS = {
    # Compiling takes longer than the queries that it would speed up.
    "jit": "off",
    # `NOT IN (SELECT …)` turns quadratic when the list does not fit in this.
    "work_mem": "64MB",
    # The server ends the transaction of a machine that has gone, and so frees its locks.
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "60000",
}


def parsed(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    # After a bare @ in a password, the rest of the password would pass for the host, and be shown.
    ambiguous = address.split(":", 2)[-1].count("@") > 1
    if url is None or ambiguous or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(
            "CAPSIGHT_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE. "
            "In a password, write @ as %40 and % as %25."
        )
    return url


def name_of(url: URL) -> str:
    place = f"at {url.host}:{url.port or 5432}" if url.host else None
    return " ".join(filter(None, ["the PostgreSQL database", url.database, place]))


def engine_for(url: URL, kept: int) -> Engine:
    """Its pool keeps up to `kept` connections open."""
    registry.register("postgresql.capsight", "capsight.db.postgresql.dialect", "Dialect")
    engine = create_engine(
        url.set(drivername="postgresql+capsight", query={**OPTIONS, **url.query}),
        # A prepared statement's plan cannot know that one project is a thousand times another.
        connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
        pool_size=kept,
        max_overflow=-1,
        pool_use_lifo=True,
        json_serializer=_strict_json,
        use_native_hstore=False,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: psycopg.Connection[Any], record: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise StorageError(
                f"The encoding of {name_of(url)} is {encoding}, which cannot hold every caption. "
                "Make a database with `createdb --encoding UTF8 --template template0`."
            )
        connection.autocommit = True
        connection.adapters.register_loader("numeric", _Numbers)
        connection.adapters.register_dumper(str, _Text)
        settings = SETTINGS | {"lock_timeout": f"{backend.BUSY_SECONDS}s"}
        connection.execute("; ".join(f"SET {k} = '{v}'" for k, v in settings.items()).encode())

    event.listen(engine, "begin", backend.send_opening)
    return engine


def _strict_json(value: object) -> str:
    """NaN and infinity, which PostgreSQL refuses in JSON, become null."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


class _Text(Dumper):
    """PostgreSQL has no NUL in text. One in a request or an error's message must fail nothing."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\0", "\N{REPLACEMENT CHARACTER}").encode()


class _Numbers(Loader):
    """Sums and averages as SQLite gives them, in place of `Decimal`."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)
