"""Reading all of a round's rows, without holding writers up."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, Select, select

from capsight.db.tables import Base, Round, RoundImage
from capsight.db.tables.rounds import RESULTS, Result
from capsight.services.home import Home

IMAGES_AT_ONCE = 1000

Rows = dict[type[Base], list[dict[str, Any]]]
"""A round's results by table, without the round's id."""


def stored_rows(home: Home, round_: Round) -> Rows:
    rows: Rows = defaultdict(list)
    for table in RESULTS:
        columns = [one for one in table.__table__.c if one.name not in ("id", "round_id")]
        names = [column.name for column in columns]
        listed = select(*columns).order_by(table.image_id, *table.__table__.primary_key)
        rows[table] = [
            dict(zip(names, row, strict=True)) for row in in_parts(home, round_, table, listed)
        ]
    return rows


def in_parts(
    home: Home, round_: Round, table: Result, query: Select[*tuple[Any, ...]]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The round's rows of a query on `table`, in which each image's keep the query's order.

    A round never changes, so many short transactions see what a long one would.
    """
    with home.db.read() as session:
        images = select(RoundImage.image_id).filter_by(round_id=round_.id)
        ids = session.scalars(images.order_by(RoundImage.image_id)).all()
    for start in range(0, len(ids), IMAGES_AT_ONCE):
        some = table.image_id.in_(ids[start : start + IMAGES_AT_ONCE])
        with home.db.read() as session:
            part = session.connection().execute(query.where(table.round_id == round_.id, some))
            rows = part.all()
        yield from rows
