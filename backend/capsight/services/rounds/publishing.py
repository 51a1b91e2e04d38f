"""Storing a finished round, and making it the current one.

A large round has a million rows, and one transaction for them all would hold up every save. So
they are written in short ones, under a round without a number, which readers leave out. The last
transaction numbers it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from operator import itemgetter
from shutil import rmtree
from time import monotonic, sleep

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from capsight.core.errors import CapsightError, ConflictError
from capsight.db.bulk import insert_rows
from capsight.db.tables import Image, Label, Project, Round
from capsight.db.tables.rounds import RESULTS, UNFINISHED
from capsight.services.claims import check_claim, conclude
from capsight.services.home import Home
from capsight.services.rounds.stored import Rows

ROWS_AT_ONCE = 2500
IMAGES_AT_ONCE = 300


def publish(home: Home, round_: Round, rows: Rows, changed_settings: Mapping[str, object]) -> None:
    """Gives `round_` its number. Results on images that were removed meanwhile are left out."""
    project_id, folder = round_.project_id, round_.folder
    job_id, map50 = round_.job_id, round_.map50
    clear_unfinished(home, project_id)
    try:
        with home.db.write() as session:
            check_claim(session)
            labels = select(Label.id).filter_by(project_id=round_.project_id)
            if set(round_.label_ids) - set(session.scalars(labels)):
                raise ConflictError("A label was removed during training. Train again.")
            # From here on the round names its labels, so no removal of a file drops them.
            round_.number, round_.job_id, round_.map50 = UNFINISHED, None, None
            session.add(round_)
        _write_rows(home, round_, rows)
        with home.db.write() as session:
            conclude(session)
            _refuse_superseded(session, round_)
            project = session.get_one(Project, round_.project_id)
            last = select(func.max(Round.number)).where(Round.finished())
            number = (session.scalar(last.filter_by(project_id=project.id)) or 0) + 1
            session.add(round_)
            round_.number, round_.job_id, round_.map50 = number, job_id, map50
            if not round_.report.get("held_back"):
                project.current_round = number
                project.settings = {**project.settings, **changed_settings}
    except Exception:
        with suppress(CapsightError):  # The next attempt clears what this one cannot.
            clear_unfinished(home, project_id, only=folder)
        raise


def clear_unfinished(home: Home, project_id: int, only: str | None = None) -> None:
    """Delete what attempts that never ended have stored, or `only` the one with this folder.

    They first get negative numbers, so one that is still alive can neither write on nor finish.
    """
    own = Round.project_id == project_id
    with home.db.write() as session:
        if only is None:  # A worker that lost its job must leave its successor's rows alone.
            check_claim(session)
        wanted = own & ~Round.finished() & (only is None or Round.folder == only)
        session.execute(update(Round).where(wanted).values(number=-Round.id))
        remains = session.execute(select(Round.id, Round.folder).where(wanted)).all()
        images = select(Image.id).filter_by(project_id=project_id)
        ids = session.scalars(images).all() if remains else []
    for round_id, folder in remains:
        same = (Round.id == round_id) & (Round.folder == folder)  # SQLite uses ids again.
        for start in range(0, len(ids), IMAGES_AT_ONCE):
            with _short_write(home) as session:
                if session.scalar(select(Round.id).where(same)) is None:
                    break
                for table in RESULTS:
                    some = table.image_id.in_(ids[start : start + IMAGES_AT_ONCE])
                    session.execute(delete(table).where(table.round_id == round_id, some))
        rmtree(home.path / folder, ignore_errors=True)
        with home.db.write() as session:
            session.execute(delete(Round).where(same))


def _write_rows(home: Home, round_: Round, rows: Rows) -> None:
    for table, listed in rows.items():
        for start in range(0, len(listed), ROWS_AT_ONCE):
            part, columns = listed[start : start + ROWS_AT_ONCE], [*listed[0]]
            named, values = {row["image_id"] for row in part}, itemgetter(*columns)
            with _short_write(home) as session:
                _refuse_superseded(session, round_)
                there = set(session.scalars(select(Image.id).where(Image.id.in_(named))))
                kept = ((round_.id, *values(row)) for row in part if row["image_id"] in there)
                insert_rows(session, table, ["round_id", *columns], kept)


def _refuse_superseded(session: Session, round_: Round) -> None:
    own = select(Round.id).filter_by(id=round_.id, folder=round_.folder, number=UNFINISHED)
    if session.scalar(own) is None:
        raise ConflictError("Another training of the project took over from this one.")


@contextmanager
def _short_write(home: Home) -> Iterator[Session]:
    """Then it rests for as long as it wrote: SQLite's waiting writers poll, and must find a gap."""
    with home.db.write() as session:
        started = monotonic()
        yield session
    sleep(monotonic() - started)
