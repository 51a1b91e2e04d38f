"""PostgreSQL's errors, in words that name the remedy."""

import psycopg
from psycopg import errors

from capsight.core.errors import (
    CapsightError,
    InputError,
    StorageError,
    UnavailableError,
    disk_full,
)
from capsight.db.backend import kept_busy

REFUSALS = {
    "password": "it refused the user or password. Correct them in CAPSIGHT_DATABASE_URL",
    "does not exist": (
        "the server has no such database or user. "
        "Make it with `createdb`, or correct CAPSIGHT_DATABASE_URL"
    ),
    "pg_hba.conf": "it does not admit this machine. Add it to the server's pg_hba.conf",
    "too many": "it has no connection to spare. Raise the server's max_connections",
    "connection slots": "it has no connection to spare. Raise the server's max_connections",
}
"""A failure to connect has no code, only these words."""


def explained(error: BaseException | None, name: str) -> CapsightError | None:
    match error:
        case errors.DiskFull():
            return disk_full(name)
        case errors.LockNotAvailable():
            return kept_busy(name)
        case errors.DeadlockDetected():
            return UnavailableError(f"Two changes to {name} got in each other's way. Try again.")
        case errors.IdleInTransactionSessionTimeout() | errors.AdminShutdown():
            return UnavailableError(
                f"The connection to {name} was ended: the server is restarting, or this "
                "process stood still while others waited for it. Try again."
            )
        case errors.ProgramLimitExceeded() if error.diag.constraint_name:
            return InputError(
                "A path or name is too long for PostgreSQL, which takes about 2,700 bytes. "
                "Shorten it and try again."
            )
        case errors.InsufficientPrivilege():
            return StorageError(
                f"This user may not change {name}. Make it the database's owner: "
                "ALTER DATABASE … OWNER TO …"
            )
        case errors.UndefinedTable() if "does not exist" in str(error):
            return StorageError(
                f"A table has gone from {name}: {_reason(error)}. Restore a backup into a new home."
            )
        case psycopg.ProgrammingError() if error.sqlstate is None and "connection" in str(error):
            return InputError("CAPSIGHT_DATABASE_URL has an option that PostgreSQL does not know.")
        case psycopg.OperationalError():
            known = (remedy for words, remedy in REFUSALS.items() if words in str(error))
            other = f"{_reason(error)}. Check that the server is running, then try again"
            return UnavailableError(f"Cannot use {name}: {next(known, other)}.")
    return None


def _reason(error: psycopg.Error) -> str:
    return str(error).partition("\n")[0].rpartition(": ")[2].strip(" .")
