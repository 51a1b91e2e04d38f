"""Making a finished round the current one, in one transaction."""

from collections.abc import Mapping

from sqlalchemy import func, insert, select

from capsight.core.errors import ConflictError
from capsight.db.tables import Image, Label, Project, Round
from capsight.services.home import Home
from capsight.services.rounds.results import Rows


def publish(home: Home, round_: Round, rows: Rows, changed_settings: Mapping[str, object]) -> None:
    """Gives `round_` its number. Results on images that were removed meanwhile are left out."""
    with home.db.write() as session:
        project = session.get_one(Project, round_.project_id)
        labels = session.scalars(select(Label.id).filter_by(project_id=project.id))
        if set(round_.label_ids) - set(labels):
            raise ConflictError("A label was removed during training. Train again.")
        last = session.scalar(select(func.max(Round.number)).filter_by(project_id=project.id))
        round_.number = (last or 0) + 1
        if not round_.report.get("held_back"):
            project.current_round = round_.number
            project.settings = {**project.settings, **changed_settings}
        session.add(round_)
        session.flush()
        images = set(session.scalars(select(Image.id).filter_by(project_id=project.id)))
        for table, listed in rows.items():
            if kept := [row for row in listed if row["image_id"] in images]:
                session.connection().execute(insert(table).values(round_id=round_.id), kept)
