"""A project's verdicts: worked out once for each round and import, then kept up with decisions."""

import hashlib
import io
import threading
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from sqlalchemy import select, union
from sqlalchemy.orm import Session

from capsight.analytics.second_look.jury import Jury
from capsight.core.errors import NotReadyError, writing_to
from capsight.core.files import write_atomically
from capsight.core.progress import Progress, silent
from capsight.core.succession import Succession
from capsight.db.tables import CheckedImage, Decision, Image, Project, Round
from capsight.services.home import Home
from capsight.services.labels.results import todays_vectors
from capsight.services.mismatches import imports_stamp, last_decision_id
from capsight.services.projects import current_round, find_project, labels_of, succession_of
from capsight.services.rounds.vectors import load_vectors
from capsight.services.second_look.cases import Case, Viewpoint, load_cases
from capsight.services.second_look.claims import Claim
from capsight.services.second_look.diagnosing import Diagnosis
from capsight.services.second_look.judging import Court, Verdicts, are_flagged, convene, doubts_of
from capsight.services.shelf import Shelf

PROMPT_IMAGES = 1200
"""Up to this many images with boxes or decisions, a reader does not wait for a worker."""

_METHOD = 2
"""Raised whenever stored verdicts would differ from new ones."""


@dataclass(frozen=True, eq=False)
class Moment:
    """A trained project as it stands."""

    project: Project
    round_: Round
    names: dict[int, str]
    succession: Succession
    last_decision_id: int
    file: Path
    """Where its dossier is cached. The name changes with the round, the labels and imports."""

    def viewpoint(self, home: Home) -> Viewpoint:
        label_ids = np.array(sorted(self.names), dtype=np.int64)
        vectors = todays_vectors(load_vectors(home, self.round_), self.succession)
        return Viewpoint(home.cache, vectors, label_ids)


@dataclass(frozen=True, eq=False)
class Dossier:
    file: Path
    last_decision_id: int
    court: Court
    verdicts: Verdicts
    diagnoses: dict[Claim, Diagnosis] = field(default_factory=dict)
    """Of the flags that somebody has looked at."""

    @cached_property
    def flagged(self) -> dict[str, tuple[Claim, float]]:
        """Claims and their doubts by key, worst first."""
        flagged = self.verdicts[are_flagged(self.verdicts)]
        ranked = flagged[np.lexsort((flagged["image_id"], -flagged["doubt"]))]
        return {claim.key: (claim, doubt) for claim, doubt in doubts_of(ranked).items()}


@dataclass
class _Desk:
    lock: threading.Lock = field(default_factory=threading.Lock)
    dossier: Dossier | None = None


_desks: Shelf[_Desk] = Shelf()


def moment_of(home: Home, session: Session, project: Project) -> Moment | None:
    """None before the first round."""
    if (round_ := current_round(session, project)) is None:
        return None
    names = {label.id: label.name for label in labels_of(session, project)}
    succession = succession_of(session, project)
    basis = repr(
        (_METHOD, round_.folder, sorted(names), succession, imports_stamp(session, project))
    )
    name = f"{project.id}-{hashlib.sha256(basis.encode()).hexdigest()[:24]}.npz"
    last = last_decision_id(session, project)
    return Moment(project, round_, names, succession, last, home.cache / "second-look" / name)


def open_dossier(home: Home, project_name: str) -> tuple[Moment, Dossier] | None:
    """With every decision made so far. None before the first round."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        moment = moment_of(home, session, project)
    if moment is None:
        return None
    desk = _desks.get((home, project.id), moment.file, _Desk)
    with desk.lock:
        dossier = desk.dossier or _stored(home, moment) or _prepared_promptly(home, moment)
        desk.dossier = _caught_up(home, moment, dossier)
        return moment, desk.dossier


def spoken_of(home: Home, project: Project) -> list[int]:
    """The ids of the images that have boxes or decisions."""
    checked = select(CheckedImage.image_id).join(Image).filter_by(project_id=project.id)
    decided = select(Decision.image_id).filter_by(project_id=project.id)
    with home.db.read() as session:
        return list(session.scalars(union(checked, decided)))


def prepare(home: Home, moment: Moment, cases: list[Case], progress: Progress = silent) -> Dossier:
    """Judge all of a project's `cases`, and cache the result in place of the one before."""
    court, verdicts = convene(moment.viewpoint(home), cases, progress)
    arrays = {part.name: getattr(court.jury, part.name) for part in fields(Jury)}
    arrays |= {"boxes": court.boxes, "usual": court.usual}
    content = io.BytesIO()
    last = moment.last_decision_id
    np.savez(content, **arrays, verdicts=verdicts, last=last, mark=_mark(home, last))
    with writing_to(moment.file.parent):
        for older in moment.file.parent.glob(f"{moment.project.id}-*.npz"):
            older.unlink(missing_ok=True)
    write_atomically(moment.file, content.getvalue())
    return Dossier(moment.file, last, court, verdicts)


def _prepared_promptly(home: Home, moment: Moment) -> Dossier:
    viewpoint, ids = moment.viewpoint(home), spoken_of(home, moment.project)
    if np.isin(ids, viewpoint.vectors.image_ids).sum() <= PROMPT_IMAGES:
        cases = load_cases(home, moment.project, moment.round_, ids)
        known = (case.image for case in cases if case.claims and viewpoint.knows(case.image))
        if all(viewpoint.features(image).exists() for image in known):
            return prepare(home, moment, cases)
    raise NotReadyError(
        "The boxes are being compared with each other, which waits for any running update."
    )


def _stored(home: Home, moment: Moment) -> Dossier | None:
    try:
        with moment.file.open("rb") as file, np.load(file) as stored:
            jury = Jury(*(stored[part.name] for part in fields(Jury)))
            court = Court(jury, stored["boxes"], stored["usual"])
            last = int(stored["last"])
            if stored["mark"] == _mark(home, last):
                return Dossier(moment.file, last, court, stored["verdicts"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, EOFError, KeyError, BadZipFile):
        pass
    with writing_to(moment.file):
        moment.file.unlink(missing_ok=True)  # So that a worker makes it again.
    return None


def _mark(home: Home, decision_id: int) -> str:
    """Tells this log from that of an older copy of the database, which has since gone on."""
    with home.db.read() as session:
        return session.scalar(select(Decision.key).filter_by(id=decision_id)) or ""


def _caught_up(home: Home, moment: Moment, dossier: Dossier) -> Dossier:
    if moment.last_decision_id <= dossier.last_decision_id:
        return dossier
    decided = select(Decision.image_id).filter_by(project_id=moment.project.id)
    with home.db.read() as session:
        ids = set(session.scalars(decided.where(Decision.id > dossier.last_decision_id)))
    cases = load_cases(home, moment.project, moment.round_, ids)
    kept = dossier.verdicts[~np.isin(dossier.verdicts["image_id"], list(ids))]
    diagnoses = dossier.diagnoses.copy()  # Other readers may be adding to it.
    return replace(
        dossier,
        last_decision_id=moment.last_decision_id,
        verdicts=np.concatenate([kept, dossier.court.judge(moment.viewpoint(home), cases)]),
        diagnoses={claim: one for claim, one in diagnoses.items() if claim.image_id not in ids},
    )
