"""The workers that are alive, and what each sees of the home and the image folders."""

import socket
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError
from capsight.core.files import write_atomically
from capsight.db.pairing import SQLITE_FILE
from capsight.db.tables import Folder, HomeMark, Image, Worker
from capsight.services.clock import database_time
from capsight.services.home import Home
from capsight.services.lifelines import has_died
from capsight.services.views import View

REPORT_SECONDS = 10.0
ABSENCE = timedelta(seconds=4.5 * REPORT_SECONDS)
MARKS = "marks"
_TRIED_IMAGES = 50


class PlaceTakenError(ConflictError):
    """A GPU has another worker."""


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


def places_taken(home: Home) -> set[str]:
    with home.db.read() as session:
        return {worker.place for worker in alive(session)}


def report(home: Home, name: str, places: Sequence[Place]) -> None:
    """Say that the worker is alive, and what it sees. Refused if another has one of its places."""
    seen = {"sees_home": home_fault(home) is None, "unreadable": unreadable_folders(home)}
    seen |= {"name": name, "host": socket.gethostname(), "home": str(home.path)}
    with home.db.write(serial=False) as session:  # A long write must not make it look absent.
        own = update(Worker).filter_by(name=name).values(seen_at=database_time(session), **seen)
        if len(session.scalars(own.returning(Worker.place)).all()) == len(places):
            return
    with home.db.write() as session:
        time, living = database_time(session), {one.place: one for one in alive(session)}
        for place in places:
            if (other := living.get(place.id)) and other.name != name:
                raise PlaceTakenError(f"A worker on {other.host} has the {place.device} already.")
            session.merge(Worker(place=place.id, device=place.device, seen_at=time, **seen))
        session.execute(delete(Worker).where(Worker.seen_at < time - timedelta(days=1)))


def leave(home: Home, name: str) -> None:
    with home.db.write() as session:
        session.execute(delete(Worker).filter_by(name=name))


def mark_home(home: Home) -> None:
    """Declare that this folder is the database's home. A copy made earlier lacks the new mark."""
    word, folder = uuid.uuid4().hex, home.path / MARKS
    write_atomically(folder / word, socket.gethostname().encode(), durable=True)
    with home.db.write() as session:
        former = session.scalars(delete(HomeMark).returning(HomeMark.word)).all()
        session.add(HomeMark(word=word, host=socket.gethostname(), home=str(home.path)))
    for old in former:
        (folder / old).unlink(missing_ok=True)


def check_before_opening(path: Path, database_url: str | None) -> None:
    """Refuse a worker that would make a new SQLite file, or open one from a second machine."""
    if database_url:
        return
    if not (path / SQLITE_FILE).exists():
        raise InputError(
            f"{path} has no database of its own. Give the worker the server's CAPSIGHT_HOME and "
            "CAPSIGHT_DATABASE_URL."
        )
    for mark in (path / MARKS).glob("[!.]*"):
        with suppress(FileNotFoundError):
            if (host := mark.read_text()) != socket.gethostname():
                raise InputError(
                    f"The database is a SQLite file that {host} serves, and a second machine "
                    "could corrupt it. Move it to PostgreSQL with `capsight backup` and `restore`."
                )


def home_fault(home: Home) -> InputError | None:
    """Why a worker must not use this folder. There is no reason before a server has started."""
    for _ in range(2):  # A server that starts just now replaces the mark.
        with home.db.read() as session:
            mark = session.scalar(select(HomeMark))
        if mark is None or (home.path / MARKS / mark.word).exists():
            return None
    assert mark is not None
    return InputError(
        f"{home.path} is not the home of this database, which {mark.host} has at {mark.home}. "
        "Mount that very folder, not a copy, and name it with --home. After a restore, start the "
        "server first."
    )


def unreadable_folders(home: Home, project_id: int | None = None) -> list[str]:
    """Those in which none of the first images opens, as when a mount point is empty."""
    folders = select(Folder).filter_by(project_id=project_id) if project_id else select(Folder)
    few = select(Image.path).order_by(Image.path).limit(_TRIED_IMAGES)
    with home.db.read() as session:
        tried = [
            (folder.path, session.scalars(few.filter_by(folder_id=folder.id)).all())
            for folder in session.scalars(folders).all()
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
