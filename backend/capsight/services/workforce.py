"""The workers that are alive, and what each sees of the home and the image folders."""

import socket
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError
from capsight.core.files import write_atomically
from capsight.db.tables import Folder, HomeMark, Image, Worker
from capsight.services.clock import database_time
from capsight.services.home import Home
from capsight.services.lifelines import has_died
from capsight.services.views import View

REPORT_SECONDS = 10.0
ABSENCE = timedelta(seconds=4.5 * REPORT_SECONDS)
MARKS = "marks"
_TRIED_IMAGES = 5


class WorkerView(View):
    name: str
    host: str
    device: str
    """The GPU's model, or "CPU". A worker with several GPUs is listed once for each."""
    home: str
    """Where it has the home."""
    sees_home: bool
    """Whether that is the very folder that the server has."""
    unreadable: list[str]
    """The image folders that it cannot read."""
    seen_at: datetime


@dataclass(frozen=True)
class Place:
    """Room for one job at a time."""

    id: str
    device: str = "CPU"


def workers(home: Home) -> list[WorkerView]:
    with home.db.read() as session:
        return [WorkerView.model_validate(worker) for worker in alive(session)]


def alive(session: Session) -> list[Worker]:
    recent = select(Worker).where(Worker.seen_at > database_time(session) - ABSENCE)
    found = session.scalars(recent.order_by(Worker.host, Worker.place))
    return [worker for worker in found if not has_died(worker.name)]


def report(home: Home, name: str, places: Sequence[Place]) -> None:
    """Say that the worker is alive, and what it sees. Refused if another has one of its places."""
    seen = {"sees_home": home_fault(home) is None, "unreadable": unreadable_folders(home)}
    seen |= {"name": name, "host": socket.gethostname(), "home": str(home.path)}
    with home.db.write() as session:
        time, living = database_time(session), {one.place: one for one in alive(session)}
        for place in places:
            if (other := living.get(place.id)) and other.name != name:
                raise ConflictError(f"A worker on {other.host} has taken the {place.device}.")
            session.merge(Worker(place=place.id, device=place.device, seen_at=time, **seen))
        session.execute(delete(Worker).where(Worker.seen_at < time - timedelta(days=1)))


def leave(home: Home, name: str) -> None:
    with home.db.write() as session:
        session.execute(delete(Worker).filter_by(name=name))


def mark_home(home: Home) -> None:
    """Declare that this folder is the database's home. A copy made earlier lacks the new mark."""
    word, folder = uuid.uuid4().hex, home.path / MARKS
    write_atomically(folder / word, b"", durable=True)
    with home.db.write() as session:
        former = session.scalars(delete(HomeMark).returning(HomeMark.word)).all()
        session.add(HomeMark(word=word, host=socket.gethostname(), home=str(home.path)))
    for old in former:
        (folder / old).unlink(missing_ok=True)


def home_fault(home: Home) -> InputError | None:
    """Why a worker must not use this folder. There is no reason before a server has started."""
    for _ in range(2):  # A server that starts just now replaces the mark.
        with home.db.read() as session:
            marks = session.scalars(select(HomeMark)).all()
            sqlite = session.get_bind().dialect.name == "sqlite"
        if not marks:
            return None
        if sqlite and marks[0].host != socket.gethostname():
            return InputError(
                f"The database is a SQLite file that {marks[0].host} serves, and a second machine "
                "could corrupt it. Move to PostgreSQL, and set CAPSIGHT_DATABASE_URL everywhere."
            )
        if any((home.path / MARKS / mark.word).exists() for mark in marks):
            return None
    return InputError(
        f"{home.path} is not the home of this database, which {marks[0].host} has at "
        f"{marks[0].home}. Mount that very folder, not a copy, and name it with --home."
    )


def unreadable_folders(home: Home) -> list[str]:
    """Those in which none of a few images opens, as when a mount point is empty."""
    with home.db.read() as session:
        few = select(Image.path).order_by(Image.path).limit(_TRIED_IMAGES)
        tried = [
            (folder.path, session.scalars(few.filter_by(folder_id=folder.id)).all())
            for folder in session.scalars(select(Folder)).all()
        ]
    return sorted(
        {root for root, paths in tried if paths and not any(_opens(Path(root, p)) for p in paths)}
    )


def _opens(file: Path) -> bool:
    try:
        file.open("rb").close()
    except OSError:
        return False
    return True
