"""What has changed in a project, by topic.

Most topics are read off their own tables, so a change counts whichever program made it. Any other
is announced by the transaction that makes it.
"""

import hashlib
from functools import cache
from itertools import islice
from typing import Any

from sqlalchemy import Select, bindparam, func, select, update
from sqlalchemy.orm import Session

from capsight.db.tables import (
    AnnotationFile,
    Announcement,
    Decision,
    Dismissal,
    Image,
    ImageChange,
    Pin,
    Project,
    RetiredLabel,
    Round,
    RowName,
    TreeNode,
    Veto,
    WordDecision,
)
from capsight.services.live.views import ChangeNews


def announce(session: Session, project: Project, topic: str) -> None:
    """Open pages hear that `topic` changed, once this transaction has committed."""
    known = update(Announcement).filter_by(project_id=project.id, topic=topic)
    counted = known.values(count=Announcement.count + 1).returning(Announcement.count)
    if session.scalar(counted) is None:
        session.add(Announcement(project_id=project.id, topic=topic, count=1))
        session.flush()


def changes_of(session: Session, project_id: int) -> ChangeNews:
    signs, query, announced = _queries()
    asked = {"project": project_id}
    values = iter(session.connection().execute(query, asked).one())
    marks = {topic: _digest(list(islice(values, count))) for topic, count in signs.items()}
    counts = session.connection().execute(announced, asked)
    return ChangeNews(marks=marks | {topic: str(count) for topic, count in counts})


@cache
def _queries() -> tuple[dict[str, int], Select[Any], Select[str, int]]:
    """How many columns each topic has, the query for them all, and that for announced topics."""
    project = bindparam("project", type_=Project.id.type)

    def newest(column: Any) -> Select[Any]:
        return select(func.max(column)).where(column.class_.project_id == project)

    def tally(column: Any) -> list[Select[Any]]:
        """Rows of these tables are deleted too."""
        return [newest(column), select(func.count()).where(column.class_.project_id == project)]

    vetoed = select(Decision.id).filter_by(id=Veto.decision_id, project_id=project).exists()
    signs: dict[str, list[Select[Any]]] = {
        "imports": [*tally(AnnotationFile.imported_at), newest(Image.id), newest(ImageChange.id)],
        "merges": tally(RetiredLabel.id),
        "words": [newest(WordDecision.id)],
        "arrangement": [
            sign for table in (TreeNode, RowName, Pin) for sign in tally(table.changed_at)
        ],
        "dismissals": tally(Dismissal.created_at),
        "vetoes": [select(f(Veto.created_at)).where(vetoed) for f in (func.max, func.count)],
        "rounds": [sign.where(Round.finished()) for sign in tally(Round.id)],
        "settings": [select(Project.settings).filter_by(id=project)],
    }
    return (
        {topic: len(own) for topic, own in signs.items()},
        select(*(sign.scalar_subquery() for own in signs.values() for sign in own)),
        select(Announcement.topic, Announcement.count).filter_by(project_id=project),
    )


def _digest(values: list[object]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
