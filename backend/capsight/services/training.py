"""Training a round."""

import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from sqlalchemy import select

from capsight.core.errors import CapsightError
from capsight.core.progress import Progress, silent
from capsight.core.words import Share
from capsight.db.tables import Round
from capsight.learning.phases import learn, validate
from capsight.learning.settings import Settings
from capsight.services.history.examining import examine_round
from capsight.services.home import Home
from capsight.services.jobs import alone
from capsight.services.projects import find_project
from capsight.services.rounds.captions import save_reading
from capsight.services.rounds.guarding import guard
from capsight.services.rounds.lessons import in_share, picture_of
from capsight.services.rounds.models import save_models
from capsight.services.rounds.preparing import Prepared, prepare
from capsight.services.rounds.publishing import publish
from capsight.services.rounds.results import result_rows
from capsight.services.rounds.scores import score_round
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.rounds.stored import Rows
from capsight.services.rounds.surveying import survey
from capsight.services.sharding.stages import find

_FOR_ONE_RUN = {"seed", "captions"}


def train(
    home: Home,
    project_name: str,
    changes: Mapping[str, object] | None = None,
    *,
    from_scratch: bool = False,
    job_id: int | None = None,
    progress: Progress = silent,
) -> Round:
    """Train a new round. After the first, it is an update of the current one.

    It becomes current unless its report says why it was `held_back`. The project keeps `changes`
    to its settings, except `seed` and `captions`.
    """
    with home.db.read() as session:
        project = find_project(session, project_name)
        if job_id and (made := session.scalar(select(Round).filter_by(job_id=job_id))):
            return made
    with alone(home, project.id, project_name):
        started = time.monotonic()
        snapshot = take_snapshot(home, project_name)
        settings = _anchored(Settings.checked({**snapshot.project.settings, **(changes or {})}))
        folder = Path("rounds", uuid.uuid4().hex)
        round_ = Round(project_id=project.id, job_id=job_id, folder=folder.as_posix())
        try:
            prepared = prepare(home, snapshot, settings, progress, from_scratch=from_scratch)
            seconds = {"preparation_seconds": time.monotonic() - started}
            rows = _run(home, prepared, round_, progress)
            round_.report |= {**seconds, "seconds": time.monotonic() - started}
            progress("Saving the round", 1, 1)  # The last chance to cancel.
            kept = set(changes or ()).union(["preset"]) - _FOR_ONE_RUN
            publish(home, round_, rows, settings.model_dump(mode="json", include=kept))
        except Exception:
            _discard(home, folder)
            raise
        return round_


def _run(home: Home, prepared: Prepared, round_: Round, progress: Progress) -> Rows:
    """Fills in `round_` and its folder."""
    snapshot, footing, lesson = prepared.snapshot, prepared.footing, prepared.lesson
    shares, features, reading = footing.shares, prepared.features, prepared.reading
    learned = learn(
        lesson, prepared.inheritance, features, home.cache, progress, partial(find, home)
    )
    raw = find(home, learned.detector, [*map(picture_of, prepared.used)], features, progress)
    found = dict(zip(prepared.used, map(learned.detector.calibration, raw), strict=True))

    progress("Saving the round", 0, 1)
    trained, test = (in_share(snapshot, shares, share) for share in (Share.TRAIN, Share.TEST))
    scores = score_round(snapshot, test, [found[item] for item in test], reading.scores)
    silver = dict(zip(trained, learned.silver, strict=True))
    rows = result_rows(snapshot, shares, found, silver, reading)
    fitted = [*footing.fitted, *(item.image.fingerprint for item in trained)]
    save_models(home.path / round_.folder, learned.detector, fitted)
    save_reading(home.path / round_.folder, reading)

    parent = prepared.inheritance
    before = validate(parent.detector, lesson, features) if parent else None
    round_.parent = footing.parent.number if footing.parent else None
    round_.settings = lesson.settings.model_dump(mode="json")
    round_.last_decision_id, round_.label_ids = snapshot.last_decision_id, snapshot.label_ids
    round_.map50, round_.scores = scores.map50, scores.model_dump()
    round_.report = {
        **learned.report,
        **guard(before, validate(learned.detector, lesson, features), round_.parent),
        "propagated_boxes": prepared.propagated,
        "images": {share.value: shares.count(share) for share in Share},
        "notes": prepared.notes,
        "device": features.device.type,
    }
    examine_round(home, snapshot, round_, test, [found[item] for item in test])
    survey(home, snapshot, round_, rows, learned.detector, progress)
    return rows


def _anchored(settings: Settings) -> Settings:
    """With models' folders as absolute paths, since later runs start elsewhere."""
    named = {name: getattr(settings, name) for name in Settings.MODELS}
    folders = {name: Path(model).expanduser() for name, model in named.items()}
    return settings.model_copy(
        update={name: str(path.resolve()) for name, path in folders.items() if path.is_dir()}
    )


def _discard(home: Home, folder: Path) -> None:
    """Unless a round has it, or might have: a commit can succeed although its answer is lost."""
    with suppress(CapsightError), home.db.read() as session:
        if session.scalar(select(Round.id).filter_by(folder=folder.as_posix())) is None:
            shutil.rmtree(home.path / folder, ignore_errors=True)
