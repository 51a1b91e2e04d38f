"""Listing the flags, and dismissing them."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from capsight.db.tables import Dismissal, Image, Project, User
from capsight.services.home import Home
from capsight.services.mismatches import is_shown
from capsight.services.projects import find_project
from capsight.services.review import find_image
from capsight.services.second_look.dossier import Dossier, Moment, open_dossier
from capsight.services.second_look.explaining import explained
from capsight.services.second_look.views import (
    FlagDismissal,
    FlagPage,
)


@dataclass(frozen=True)
class Wanted:
    label_id: int | None = None
    dismissed: bool = False
    offset: int = 0
    limit: int = 20


def list_flags(home: Home, project_name: str, wanted: Wanted) -> FlagPage:
    """Worst first. Before the first round there are none."""
    if (opened := open_dossier(home, project_name)) is None:
        return FlagPage(open=0, dismissed=0, checked=0, unchecked=0, items=[])
    moment, dossier = opened
    with home.db.read() as session:
        dismissals = _dismissals(session, moment.project)
        shown = _still_shown(session, moment, dossier)
    keys = [
        key
        for key, (claim, _) in dossier.flagged.items()
        if claim.image_id in shown and wanted.label_id in (None, claim.label_id)
    ]
    dismissed = [key for key in keys if key in dismissals]
    listed = dismissed if wanted.dismissed else [key for key in keys if key not in dismissals]
    page = [dossier.flagged[key] for key in listed[wanted.offset :][: wanted.limit]]
    unchecked = int(np.isnan(dossier.verdicts["doubt"]).sum())
    return FlagPage(
        open=len(keys) - len(dismissed),
        dismissed=len(dismissed),
        checked=len(dossier.verdicts) - unchecked,
        unchecked=unchecked,
        items=list(explained(home, moment, dossier, dict(page), dismissals)),
    )


def dismiss(home: Home, project_name: str, author_id: int, key: str) -> FlagDismissal:
    """Say that what `key` names is right. The first person to say so stays its author."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        image = find_image(session, project, int(key.partition("-")[0]))
        if (row := session.get(Dismissal, (project.id, key))) is None:
            row = Dismissal(project_id=project.id, key=key, image_id=image.id, author_id=author_id)
            session.add(row)
            session.flush()
        author = session.get_one(User, row.author_id)
        return FlagDismissal(author=author.name, created_at=row.created_at)


def reopen(home: Home, project_name: str, key: str) -> None:
    with home.db.write() as session:
        project = find_project(session, project_name)
        session.execute(delete(Dismissal).filter_by(project_id=project.id, key=key))


def _dismissals(session: Session, project: Project) -> dict[str, FlagDismissal]:
    listed = select(Dismissal.key, User.name, Dismissal.created_at).join(User)
    rows = session.execute(listed.where(Dismissal.project_id == project.id))
    return {key: FlagDismissal(author=name, created_at=time) for key, name, time in rows}


def _still_shown(session: Session, moment: Moment, dossier: Dossier) -> set[int]:
    """Flagged images may have been removed, changed or held out since they were judged."""
    ids = list({claim.image_id for claim, _ in dossier.flagged.values()})
    flagged = Image.id.in_(
        bindparam(None, ids, Image.id.type, expanding=True, literal_execute=True)
    )
    listed = select(Image.id).filter_by(pixels_changed=False).where(flagged)
    return set(session.scalars(listed.where(is_shown(moment.round_))))
