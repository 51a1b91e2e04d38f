"""Writing a backup."""

import os
import shutil
import tempfile
import time
import zipfile
from collections.abc import Mapping
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import select

from capsight.core.errors import ConflictError, InputError, writing_to
from capsight.core.progress import Progress, silent
from capsight.db.database import Database
from capsight.db.schema import revisions
from capsight.db.tables import Project, PrunedRound, Round
from capsight.db.tables.base import now
from capsight.services.home import Home
from capsight.services.keeping.archive import (
    DATABASE,
    FORMAT,
    MANIFEST,
    ImageFolder,
    Manifest,
    add_file,
    counting,
    stays_inside,
)
from capsight.services.keeping.contents import MAY_BE_LINKS, in_turn, list_contents, unreadable
from capsight.services.keeping.folders import Places, outside_folders
from capsight.services.keeping.snapshot import take_copy

_WORKSHOP = ".capsight-backup-"
_ABANDONED_SECONDS = 24 * 3600


class BackupReport(BaseModel):
    file: str
    bytes: int
    projects: list[str]
    files: int
    image_folders: list[ImageFolder]
    """Those outside the home, which need a backup of their own."""
    left_out: list[str]
    """Links in the home, which are not followed."""
    rounds_without_files: list[str]
    """Folders that a round names and the home lacks."""


def back_up(home: Home, target: Path, progress: Progress = silent) -> BackupReport:
    """Write the new file `target`, whole or not at all. In a folder, it is named by the time."""
    linked = {
        name: str((home.path / name).resolve())
        for name in MAY_BE_LINKS
        if (home.path / name).is_symlink()
    }
    target = _destination(target, [home.path, *map(Path, linked.values())])
    with home.db.read() as session:
        if session.scalar(select(Project.id).limit(1)) is None:
            raise InputError(
                f"The home {home.path} has no project to back up. Check --home or CAPSIGHT_HOME."
            )
    with (
        in_turn(home.path, progress),
        writing_to(target.parent),
        tempfile.TemporaryDirectory(prefix=_WORKSHOP, dir=target.parent) as temporary,
    ):
        _clear_abandoned(target.parent)
        copy, partial = Path(temporary, DATABASE), Path(temporary, "archive")
        take_copy(home, copy, progress)
        manifest, round_folders = _describe(home, linked, copy)
        # A round's files are on disk before its row is, so all that the copy names is here.
        contents = list_contents(home.path, round_folders)
        size = copy.stat().st_size + sum(contents.files.values())
        sources = {DATABASE: copy} | {path: home.path / path for path in contents.files}
        _write(partial, manifest, sources, size, progress)
        # On a share whose locks stop at each machine, a worker may have pruned all the same.
        with closing(Database(copy)) as then:
            if _pruned(home.db) != _pruned(then):
                raise ConflictError("A round was pruned during the backup. Run it again.")
        _refuse_existing(target)
        partial.rename(target)
        lacking = [one for one in round_folders if not (home.path / one).is_dir()]
        return BackupReport(
            file=str(target),
            bytes=target.stat().st_size,
            projects=manifest.projects,
            files=len(manifest.files),
            image_folders=manifest.image_folders,
            left_out=contents.left_out,
            rounds_without_files=sorted(lacking),
        )


def _destination(target: Path, own: list[Path]) -> Path:
    target = target.expanduser().resolve()
    with writing_to(target):
        if target.is_dir():
            target /= f"capsight-{now():%Y%m%d-%H%M%S}.zip"
        elif not target.suffix and not target.exists():
            raise InputError(
                f"There is no folder {target}. Make or mount it first, or give a file's name, "
                "such as backup.zip."
            )
        if any(map(target.is_relative_to, own)):
            raise InputError(
                f"{target} is inside the home, and would be lost with it. Choose a place outside."
            )
        if not target.parent.is_dir():
            raise InputError(f"There is no folder {target.parent}. Make or mount it first.")
        _refuse_existing(target)
    return target


def _refuse_existing(target: Path) -> None:
    if target.exists():
        raise InputError(
            f"{target} exists already. Give another name, or a folder to have a dated name chosen."
        )


def _clear_abandoned(folder: Path) -> None:
    """What killed backups left. A younger one may be another home's, and still at work."""
    for workshop in folder.glob(f"{_WORKSHOP}*"):
        with suppress(OSError):
            changed = max(path.stat().st_mtime for path in (workshop, *workshop.iterdir()))
            if changed < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(workshop)


def _describe(home: Home, linked: dict[str, str], copy: Path) -> tuple[Manifest, set[str]]:
    """The manifest without its files, and the rounds' folders."""
    with closing(Database(copy)) as database, database.read() as session:
        manifest = Manifest(
            kind="capsight-backup",
            format=FORMAT,
            version=version("capsight"),
            revision=revisions()[-1],
            created_at=now(),
            home=str(home.path),
            linked=linked,
            projects=list(session.scalars(select(Project.name).order_by(Project.name))),
            image_folders=outside_folders(session, Places(str(home.path), linked)),
            files=[],
        )
        return manifest, set(session.scalars(select(Round.folder)))


def _pruned(database: Database) -> set[int]:
    with database.read() as session:
        return set(session.scalars(select(PrunedRound.round_id)))


def _write(
    partial: Path, manifest: Manifest, sources: Mapping[str, Path], size: int, progress: Progress
) -> None:
    advance = counting("Writing the backup (MB)", size, progress)
    partial.touch(mode=0o600)
    with partial.open("wb") as file:
        with zipfile.ZipFile(file, "w", compresslevel=1) as archive:
            for path, source in sources.items():
                if not stays_inside(path) or path.encode(errors="replace").decode() != path:
                    raise InputError(
                        f"A backup cannot hold the name {str(source)!a}. Rename that file."
                    )
                try:
                    opened = source.open("rb")
                except FileNotFoundError:
                    continue  # It was deleted since it was listed.
                except OSError as error:
                    raise unreadable(source, error) from error
                with opened:
                    manifest.files.append(add_file(archive, path, opened, advance))
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1), zipfile.ZIP_DEFLATED)
        file.flush()
        os.fsync(file.fileno())
