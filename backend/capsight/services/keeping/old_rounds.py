"""Giving up the models and results of old rounds. Their scores, curves and lineage stay."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from capsight.core.errors import writing_to
from capsight.core.progress import Progress
from capsight.db.tables import Project, PrunedRound, Round
from capsight.services.history.examination import excuse, needs_examining
from capsight.services.history.lineage import lineage
from capsight.services.home import Home
from capsight.services.keeping.activity import is_busy
from capsight.services.keeping.contents import ROUNDS, files_under, is_own
from capsight.services.keeping.results import delete_results
from capsight.services.words.stored import EXTRACTOR, last_seen, save_words

_SHOWN = ("examination.safetensors", "unexaminable.txt")
"""What the Rounds screen reads of a round's folder, beside a number in `EXTRACTOR`'s header."""


@dataclass(frozen=True)
class OldRound:
    id: int
    project: str
    number: int
    folder: str


def old_rounds(session: Session, project: Project, keep: int | None) -> list[OldRound]:
    """All but the current one, the best and the newest `keep`, and those left half pruned.

    The best is sought among the rounds that were scored on the same boxes as the newest score.
    """
    own = select(Round.number, Round.id, PrunedRound.emptied).outerjoin(PrunedRound)
    rows = {row.number: row for row in session.execute(own.where(Round.project_id == project.id))}
    rounds = lineage(session, project)
    whole = [one for one in rounds.values() if rows[one.number].emptied is None]
    kept = {one.number for one in (whole if keep is None else whole[-keep:])}
    if scored := [one for one in reversed(whole) if one.map50 is not None]:
        alike = [one for one in scored if one.test_key == scored[0].test_key]
        kept.add(max(alike, key=lambda one: one.map50 or 0).number)
    return [
        OldRound(rows[number].id, project.name, number, one.folder)
        for number, one in rounds.items()
        if not (number in kept or number == project.current_round or rows[number].emptied)
    ]


def give_up(
    home: Home, project_id: int, keep: int | None, *, dry_run: bool
) -> list[OldRound] | None:
    """Mark the old rounds, so that none can be made current. None while the project is at work."""
    with home.db.write() as session:
        rounds = old_rounds(session, session.get_one(Project, project_id), keep)
        if rounds and is_busy(session, project_id):
            return None
        if not dry_run:
            unmarked = [one for one in rounds if session.get(PrunedRound, one.id) is None]
            session.add_all(PrunedRound(round_id=one.id) for one in unmarked)
        return rounds


def dispensable_files(home: Home, round_: OldRound) -> dict[Path, int]:
    """With their sizes. None where a link leads to the folder, since another home may use it."""
    folder = home.path / round_.folder
    if not _is_own(home, folder):
        return {}
    return {path: facts.st_size for path, facts in files_under(folder) if path.name not in _SHOWN}


def _is_own(home: Home, folder: Path) -> bool:
    return folder.parent == home.path / ROUNDS and is_own(folder)


def empty(home: Home, round_: OldRound, progress: Progress) -> None:
    """Delete what a marked round no longer needs. It can be stopped and called again."""
    folder, files = home.path / round_.folder, dispensable_files(home, round_)
    with writing_to(folder):
        for path in files.keys() - {folder / EXTRACTOR}:
            path.unlink(missing_ok=True)
    if folder / EXTRACTOR in files:
        save_words(folder, None, last_seen(folder))
    if _is_own(home, folder) and needs_examining(home, round_.folder):
        reason = f"Round {round_.number} was pruned before its curves were made."
        excuse(home, round_.folder, reason, final=True)
    delete_results(home, round_.id, f"Pruning round {round_.number} of {round_.project}", progress)
    with home.db.write() as session:
        session.execute(update(PrunedRound).filter_by(round_id=round_.id).values(emptied=True))
