"""Comparing what people were told with what the database holds in the end."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple

from sqlalchemy import func, select

from capsight.core.words import JobState
from capsight.db.tables import Decision, Job, Round
from capsight.db.tables.rounds import RESULTS
from capsight.services.home import Home


class Promise(NamedTuple):
    """A decision that the server acknowledged."""

    id: int
    key: str
    image_id: int
    box: tuple[float, ...] | None
    undoes: int | None


class Contents(NamedTuple):
    rows: tuple[int, ...]
    """In each of `RESULTS`."""
    has_model: bool


def lost_decisions(home: Home, promises: Collection[Promise]) -> int:
    """Those that are missing or altered, and the stored ones beyond one for each promise."""
    with home.db.read() as session:
        stored = Counter(
            Promise(one.id, one.key, one.image_id, _rounded(one.after_box), one.undoes_id)
            for one in session.scalars(select(Decision))
        )
    promised = Counter(promises)
    missing, surplus = promised - stored, stored - promised
    altered = {one.key for one in missing} & {one.key for one in surplus}
    return missing.total() + surplus.total() - len(altered)


def _rounded(box: list[float] | None) -> tuple[float, ...] | None:
    return tuple(round(side, 2) for side in box) if box else None


def round_contents(home: Home, newest: int | None = None) -> dict[int, Contents]:
    """By number, of the rounds that readers are shown."""
    counts = [select(func.count()).where(t.round_id == Round.id).scalar_subquery() for t in RESULTS]
    shown = select(Round.number, Round.folder, *counts).where(Round.finished())
    with home.db.read() as session:
        found = session.execute(shown.order_by(Round.number.desc()).limit(newest)).all()
    return {
        number: Contents(tuple(rows), (home.path / folder / "detector.safetensors").exists())
        for number, folder, *rows in found
    }


def broken_rounds(home: Home, sightings: Mapping[Hashable, Collection[Hashable]]) -> int:
    """Those that lack their model or images, have gone, or were ever seen other than they are.

    A sighting's key is a round's number, or that and an image's id.
    """
    final = round_contents(home)
    broken = {number for number, one in final.items() if not (one.has_model and one.rows[0])}
    for key, forms in sightings.items():
        if isinstance(key, tuple) and len(forms) > 1:
            broken.add(key[0])
        elif isinstance(key, int) and set(forms) != {final.get(key)}:
            broken.add(key)
    return len(broken)


def wrong_jobs(home: Home, started: Collection[int]) -> int:
    """All but those that made one round, or none and said why. A round of no job counts too."""
    with home.db.read() as session:
        made = Counter(session.scalars(select(Round.job_id).where(Round.finished())))
        jobs = session.scalars(select(Job)).all()
    right = {
        job.id
        for job in jobs
        if (job.state is JobState.DONE and made[job.id] == 1)
        or (job.state is JobState.FAILED and job.error and not made[job.id])
    }
    return len({*started, *(job.id for job in jobs)} - right) + made[None]
