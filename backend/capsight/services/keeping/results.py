"""The rows that a round has for each image. They make up most of a database."""

import time
from typing import cast

from sqlalchemy import ColumnElement, Table, func, select, tuple_

from capsight.core.progress import Progress
from capsight.core.words import Share
from capsight.db.tables import RoundImage
from capsight.db.tables.rounds import RESULTS
from capsight.services.home import Home

RESULT_TABLES = tuple(cast(Table, one.__table__) for one in RESULTS)

_BATCH = 2_000


def count_results(home: Home, round_id: int) -> int:
    """Those that `delete_results` would delete."""
    count = 0
    for table in RESULT_TABLES:
        with home.db.read() as session:
            counted = select(func.count()).where(_dispensable(table, round_id))
            count += session.execute(counted).scalar_one()
    return count


def delete_results(home: Home, round_id: int, stage: str, progress: Progress) -> None:
    """In short transactions, with pauses in which people's saves get the database."""
    done, total = 0, count_results(home, round_id)
    for table in RESULT_TABLES:
        key = list(table.primary_key)
        some = select(*key).where(_dispensable(table, round_id)).limit(_BATCH).correlate(None)
        deleted = _BATCH
        while deleted == _BATCH:
            started = time.monotonic()
            with home.db.write(serial=False) as session:
                result = session.connection().execute(table.delete().where(tuple_(*key).in_(some)))
                deleted = result.rowcount
            done += deleted
            progress(stage, done, total)
            if deleted == _BATCH and home.db.path:
                time.sleep(min(2 * (time.monotonic() - started), 1))


def _dispensable(table: Table, round_id: int) -> ColumnElement[bool]:
    """The list of its test images stays, for the pictures behind the confusion matrix."""
    own = table.c.round_id == round_id
    return own & (table.c.share != Share.TEST) if table is RoundImage.__table__ else own
