"""Restoring a backup into an empty home and database."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import column, delete, inspect, select, table
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, StorageError, UnavailableError, writing_to
from capsight.core.files import write_atomically
from capsight.core.progress import Progress, silent
from capsight.db.copying import copy_tables
from capsight.db.database import Database
from capsight.db.pairing import MARK, SQLITE_FILE
from capsight.db.tables import HomeMark, Presence, Round, Worker, WorkLease
from capsight.services import jobs
from capsight.services.home import Environment, Home
from capsight.services.keeping.archive import (
    DATABASE,
    Archive,
    ImageFolder,
    counting,
    damaged,
    open_archive,
    stays_inside,
)
from capsight.services.keeping.contents import STAGING, in_turn, is_content
from capsight.services.keeping.folders import (
    MissingFolder,
    MissingModel,
    Places,
    mend_paths,
    missing_folders,
    missing_models,
)

_OF_PROCESSES = (HomeMark, Presence, Worker, WorkLease)
"""Their rows speak of the old home's processes, and would hold up the new ones."""
_PLACED = "placed.json"
"""In the staging folder: the names that a restore moves into the home before it commits."""


class BackupSummary(BaseModel):
    created_at: datetime
    version: str
    projects: list[str]
    image_folders: list[ImageFolder]


class RestoreReport(BackupSummary):
    home: str
    database: str
    missing_folders: list[MissingFolder]
    missing_models: list[MissingModel]


def check_backup(file: Path, progress: Progress = silent) -> BackupSummary:
    """Read all of it against its checksums, and write nothing."""
    with open_archive(file) as archive:
        advance = counting("Checking the backup (MB)", archive.size, progress)
        for member in archive.manifest.files:
            for chunk in archive.chunks(member):
                advance(len(chunk))
        return BackupSummary(**dict(archive.manifest))


def restore(
    file: Path,
    path: Path | None = None,
    database_url: str | None = None,
    progress: Progress = silent,
) -> RestoreReport:
    """`path` and `database_url` are as for `Home`. If it fails, both are left without data."""
    environment = Environment()
    path = (path or environment.home).expanduser().resolve()
    url = environment.database_url if database_url is None else database_url
    with open_archive(file) as archive:
        if not (path / STAGING).exists():
            _check_no_files(path)  # Before a folder that is no home gets a lock file.
        with _staging(path, url, progress) as staging:
            unpacked = staging / "home"
            _unpack(file, archive, unpacked, progress)
            with closing(_prepared(file, archive, unpacked, path)) as source:
                with closing(Home(path, url or "", adopt=not _has_database(path)).db) as target:
                    _move_in(source, target, staging, progress)
                with source.read() as session:
                    return RestoreReport(
                        **{key: value for key, value in archive.manifest if key != "home"},
                        home=str(path),
                        database=target.name,
                        missing_folders=missing_folders(session),
                        missing_models=missing_models(session),
                    )


@contextmanager
def _staging(path: Path, url: str | None, progress: Progress) -> Iterator[Path]:
    """A new folder in the empty home `path`."""
    staging = path / STAGING
    made = [one for one in (path / SQLITE_FILE, path / "locks", path) if not one.exists()]
    with writing_to(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with in_turn(path, progress):
            _check_no_rows(path, url)
            if _has_database(path):
                Home(path, url or "").db.close()  # It refuses any database but the home's own.
            _take_back_files(staging)  # Those of a restore that was killed.
            _check_no_files(path)
            with writing_to(path):
                staging.mkdir(mode=0o700)
            try:
                yield staging
            except BaseException:
                # A commit that was cut off may have happened. Then its files must stay.
                with suppress(ConflictError, StorageError, UnavailableError):
                    if (staging / _PLACED).exists():
                        _check_no_rows(path, url)
                    _take_back_files(staging)
                    if path / SQLITE_FILE in made:
                        _check_no_rows(path, None)
                        (path / SQLITE_FILE).unlink(missing_ok=True)
                raise
            shutil.rmtree(staging, ignore_errors=True)
    except BaseException:
        if path in made and [entry.name for entry in path.iterdir()] == ["locks"]:
            shutil.rmtree(path, ignore_errors=True)
        raise


def _has_database(path: Path) -> bool:
    return any((path / name).exists() for name in (MARK, SQLITE_FILE))


def _check_no_files(path: Path) -> None:
    with writing_to(path):
        names = sorted(entry.name for entry in path.iterdir()) if path.exists() else []
    if taken := next(filter(is_content, names), None):
        raise ConflictError(
            f"{path} is not empty: it holds {taken}. A restore never overwrites anything. "
            "Choose a new or empty folder with --home."
        )


def _check_no_rows(path: Path, url: str | None) -> None:
    """It neither migrates the database nor pairs it with the home."""
    if not url and not (path / SQLITE_FILE).exists():
        return
    with (
        closing(Database(url or path / SQLITE_FILE, migrate=False)) as database,
        database.read() as session,
    ):
        _check_unused(session, database)


def _check_unused(session: Session, database: Database) -> None:
    for name, what in (("projects", "projects"), ("users", "accounts")):
        some = select(table(name, column("id"))).limit(1)
        if inspect(session.connection()).has_table(name) and session.execute(some).first():
            remedy = "a new home with --home" if database.path else "an empty database"
            raise ConflictError(
                f"There are {what} in {database.name} already. A restore never overwrites "
                f"anything. Choose {remedy}."
            )


def _take_back_files(staging: Path) -> None:
    with writing_to(staging.parent):
        if (staging / _PLACED).exists():
            for name in json.loads((staging / _PLACED).read_bytes()):
                if not (staging / "home" / name).exists():
                    with suppress(FileNotFoundError):
                        (staging.parent / name).rename(staging / "home" / name)
            (staging / _PLACED).unlink()
        if staging.exists():
            shutil.rmtree(staging)


def _unpack(file: Path, archive: Archive, folder: Path, progress: Progress) -> None:
    members = archive.manifest.files
    for member in members:
        if member.path != DATABASE and not is_content(member.path.partition("/")[0]):
            raise damaged(file, f"it holds {member.path}, which no backup does")
    home = folder.parent.parent
    if archive.size > (free := shutil.disk_usage(home).free):
        raise StorageError(
            f"The backup holds {archive.size / 1e6:,.0f} MB, but the disk that holds {home} has "
            f"{free / 1e6:,.0f} MB free. Free some space, or choose another home with --home."
        )
    advance = counting("Unpacking the backup (MB)", archive.size, progress)
    for member in members:
        archive.extract(member, folder, advance)


def _prepared(file: Path, archive: Archive, unpacked: Path, path: Path) -> Database:
    """The backup's database with today's schema, fit for the home at `path`."""
    try:
        staged = Home(unpacked, "")
    except DBAPIError as error:
        raise damaged(file, f"its database does not open ({error.orig})") from error
    with closing(staged.db):
        with staged.db.write() as session:
            if not all(map(stays_inside, session.scalars(select(Round.folder)))):
                raise damaged(file, "a round's folder is outside the home")
            mend_paths(session, Places(archive.manifest.home, archive.manifest.linked), path)
            for passing in _OF_PROCESSES:
                session.execute(delete(passing))
        jobs.take_back(staged, "", counts=False)  # No worker that held one is at work here.
    return staged.db


def _move_in(source: Database, target: Database, staging: Path, progress: Progress) -> None:
    """The commit decides. The files are in place before it, and are taken back without it."""
    path, unpacked = staging.parent, staging / "home"
    with source.read() as reading, target.write() as writing:
        _check_unused(writing, target)
        copy_tables(reading, writing, progress)
        _check_no_files(path)
        names = [entry.name for entry in unpacked.iterdir() if is_content(entry.name)]
        write_atomically(staging / _PLACED, json.dumps(names).encode(), durable=True)
        with writing_to(path):
            for name in names:
                (unpacked / name).rename(path / name)
