"""Following the log of decisions. Ids commit in order, so one id says all that a reader has had."""

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from capsight.db.tables import Decision
from capsight.services.live.views import DecisionNews, DecisionNote

MOST_LISTED = 1000

_OWN = Decision.project_id == bindparam("project")
_LAST = select(func.max(Decision.id)).where(_OWN)
_SINCE = (
    select(Decision.id, Decision.image_id, Decision.author_id, Decision.kind)
    .where(_OWN, Decision.id > bindparam("after"))
    .order_by(Decision.id)
    .limit(MOST_LISTED + 1)
)


def decisions_after(
    session: Session, project_id: int, after: int | None, until: int | None = None
) -> DecisionNews:
    """Up to the decision `until`, or else the last."""
    connection, asked = session.connection(), {"project": project_id, "after": after}
    if after is not None:
        rows = [row for row in connection.execute(_SINCE, asked) if not until or row.id <= until]
        if len(rows) <= MOST_LISTED:
            items = [DecisionNote.model_validate(row) for row in rows]
            return DecisionNews(last_id=rows[-1].id if rows else after, items=items, whole=True)
    last = until or connection.scalar(_LAST, asked) or 0
    return DecisionNews(last_id=last, items=[], whole=False)
