"""Whether the files that the database names are there: images, and the current rounds' models."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from safetensors import SafetensorError, safe_open
from sqlalchemy import func, select

from capsight.db.tables import Folder, Image, Project, Round
from capsight.services.doctor.findings import Finding, failure, ok
from capsight.services.home import Home

SAMPLE = 20
"""Images tried in each folder. All of a million would take hours over a network."""
MOST_LISTED = 10
NEEDED = ("detector.safetensors", "fitted.safetensors")
"""A worker makes a round's other files again."""


def check_images(home: Home) -> Iterator[Finding]:
    place = func.row_number().over(partition_by=Image.folder_id, order_by=func.random())
    drawn = select(Image.folder_id, Image.path, place.label("place")).subquery()
    query = select(Project.name, Folder.path, drawn.c.path).select_from(drawn)
    query = query.join(Folder, Folder.id == drawn.c.folder_id).join(Project)
    samples: dict[tuple[str, str], list[Path]] = {}
    with home.db.read() as session:
        for project, folder, path in session.execute(query.where(drawn.c.place <= SAMPLE)):
            samples.setdefault((project, folder), []).append(Path(folder, path))
    faults = [fault for key in sorted(samples) if (fault := _folder_fault(*key, samples[key]))]
    yield from faults[:MOST_LISTED]
    if len(faults) > MOST_LISTED:
        more = f"{len(faults) - MOST_LISTED:,} more folders have such faults."
        yield failure(more, "Mend those above, and run this again.")
    if not faults:
        tried = sum(map(len, samples.values()))
        yield ok(f"Folders: {len(samples):,}. All {tried:,} images tried in them can be read.")


def _folder_fault(project: str, folder: str, files: list[Path]) -> Finding | None:
    unreadable = sorted(file for file in files if not os.access(file, os.R_OK))
    if not unreadable:
        return None
    detail = (
        f"{len(unreadable)} of {len(files)} images tried cannot be read, such as {unreadable[0]}."
        if os.access(folder, os.F_OK)
        else f'{folder}, a folder of "{project}", is missing.'
    )
    return failure(
        detail,
        "Mount the folder, and let this user read it. If it has moved, run "
        f"`capsight relink {shlex.quote(project)}` with its old and its new path.",
    )


def check_rounds(home: Home) -> Iterator[Finding]:
    current = select(Project.name, Round.number, Round.folder).join_from(Project, Round)
    current = current.where(Round.number == Project.current_round).order_by(Project.name)
    with home.db.read() as session:
        rounds = session.execute(current).all()
    whole = True
    for project, number, folder in rounds:
        place = home.path / folder
        files = sorted({*place.glob("*.safetensors"), *(place / name for name in NEEDED)})
        if broken := [file.name for file in files if not _is_whole(file)]:
            whole = False
            yield failure(
                f'Round {number} of "{project}" has missing or damaged files in {place}: '
                f"{', '.join(broken)}.",
                "Copy them from a backup, go back to another round with `capsight rounds --use`, "
                "or run `capsight train --from-scratch`.",
            )
    if whole:
        yield ok(f"Projects with a current round: {len(rounds)}. No file is missing or cut short.")


def _is_whole(file: Path) -> bool:
    """Opening compares the file's length with its header."""
    try:
        with safe_open(file, framework="np"):
            return True
    except (OSError, SafetensorError):
        return False
