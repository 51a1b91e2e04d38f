"""Training a round."""

import shutil
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select

from capsight.core.errors import ConflictError, StorageError, writing_to
from capsight.core.progress import Progress, silent
from capsight.core.words import Share, Split
from capsight.db.tables import Round
from capsight.learning.detector import Detector
from capsight.learning.devices import pick_device
from capsight.learning.features import PROJECTION_SAMPLE, FeatureCache, fit_cache
from capsight.learning.phases import Lesson, learn
from capsight.learning.pretrained import model_folder
from capsight.learning.settings import Settings
from capsight.learning.views import PLAIN
from capsight.services.history.examining import examine_round
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.rounds.captions import read_captions, save_reading
from capsight.services.rounds.lessons import check_teachable, in_share, make_lesson, picture_of
from capsight.services.rounds.models import load_detector, load_fitted, save_models
from capsight.services.rounds.publishing import publish
from capsight.services.rounds.results import result_rows
from capsight.services.rounds.scores import LEAST_BOXES, score_round
from capsight.services.rounds.shares import assign_shares, seen_before
from capsight.services.rounds.snapshot import Snapshot, checked, take_snapshot
from capsight.services.rounds.surveying import survey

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
    """Train a new round and make it current. After the first, it is an update of the current one.

    The project keeps `changes` to its settings, except `seed` and `captions`.
    """
    with home.db.read() as session:
        project = find_project(session, project_name)
        if job_id and (made := session.scalar(select(Round).filter_by(job_id=job_id))):
            return made
    with _alone(home, project.id, project_name):
        snapshot = take_snapshot(home, project_name)
        settings = Settings.checked({**snapshot.project.settings, **(changes or {})})
        folder = Path("rounds", uuid.uuid4().hex)
        round_ = Round(project_id=project.id, job_id=job_id, folder=folder.as_posix())
        try:
            _run(home, snapshot, _anchored(settings), from_scratch, round_, progress)
        except Exception:
            shutil.rmtree(home.path / folder, ignore_errors=True)
            raise
        return round_


def _run(
    home: Home,
    snapshot: Snapshot,
    settings: Settings,
    from_scratch: bool,
    round_: Round,
    progress: Progress,
) -> None:
    started = time.monotonic()
    snapshot, notes = checked(snapshot)
    fitted, restart = ([], None) if from_scratch else _inheritance(home, snapshot, settings)
    notes += [f"Trained from scratch, because {restart}."] if restart else []
    shares = assign_shares(snapshot.items, fitted)
    check_teachable(snapshot, shares)
    used = [i for i, share in zip(snapshot.items, shares, strict=True) if share != Share.EXCLUDED]
    for model in settings.models:  # A failed download should not come after the long stages.
        model_folder(model, progress)

    reading = read_captions(home, snapshot, shares, settings, None, progress)
    lesson = make_lesson(snapshot, shares, reading, settings)
    before = snapshot.current if fitted else None
    parent = load_detector(home, before, snapshot.label_ids) if before else None
    features = _features(home, snapshot, lesson, parent, progress)
    shots = [(picture_of(item), PLAIN) for item in used]
    shots += [(e.picture, view) for e in lesson.examples for view in range(1, e.views)]
    features.fill(shots, progress)
    feature_seconds = time.monotonic() - started

    learned = learn(lesson, parent, features, home.cache, progress)
    detections = learned.detector.detect([*map(picture_of, used)], home.cache, progress)
    found = dict(zip(used, detections, strict=True))
    trained, test = (in_share(snapshot, shares, share) for share in (Share.TRAIN, Share.TEST))
    progress("Saving the round", 0, 1)
    scores = score_round(snapshot, test, [found[item] for item in test], reading.scores)
    silver = dict(zip(trained, learned.silver, strict=True))
    rows = result_rows(snapshot, shares, found, silver, reading)
    fitted = [*fitted, *(item.image.fingerprint for item in trained)]
    save_models(home.path / round_.folder, learned.detector, fitted)
    save_reading(home.path / round_.folder, reading)

    round_.parent = before.number if before else None
    round_.settings = settings.model_dump(mode="json")
    round_.last_decision_id, round_.label_ids = snapshot.last_decision_id, snapshot.label_ids
    round_.map50, round_.scores = scores.map50, scores.model_dump()
    examine_round(home, snapshot, round_, test, [found[item] for item in test])
    survey(home, snapshot, round_, rows, learned.detector, progress)
    round_.report = {
        **learned.report,
        "images": {share.value: shares.count(share) for share in Share},
        "notes": notes,
        "device": features.device.type,
        "preparation_seconds": feature_seconds,
        "seconds": time.monotonic() - started,
    }
    progress("Saving the round", 1, 1)  # The last chance to cancel.
    kept = settings.model_dump(mode="json", exclude_unset=True, exclude=_FOR_ONE_RUN)
    publish(home, round_, rows, {"preset": settings.preset, **kept})


def _inheritance(
    home: Home, snapshot: Snapshot, settings: Settings
) -> tuple[Sequence[bytes], str | None]:
    """What the current round was trained on; or nothing, and why it cannot be continued."""
    if snapshot.current is None:
        return [], None
    if not _same_features(snapshot.current, settings):
        return [], "the backbone or its pixels changed"
    fitted = load_fitted(home, snapshot.current)
    test = [item for item in snapshot.items if item.image.split == Split.TEST]
    if seen_before(test, fitted).any():
        return [], "the current round was trained on images that are now in the test split"
    # What the current round has seen cannot be held out, and it has seen every unboxed image.
    if not _has_score(snapshot, fitted) and _has_score(snapshot, ()):
        return [], "there are now enough gold images to hold some out for a score"
    return fitted, None


def _has_score(snapshot: Snapshot, fitted: Sequence[bytes]) -> bool:
    test = in_share(snapshot, assign_shares(snapshot.items, fitted), Share.TEST)
    return sum(len(item.said.boxes) for item in test) >= LEAST_BOXES


def _same_features(round_: Round, settings: Settings) -> bool:
    return all(round_.settings[name] == getattr(settings, name) for name in ("backbone", "pixels"))


def _features(
    home: Home, snapshot: Snapshot, lesson: Lesson, parent: Detector | None, progress: Progress
) -> FeatureCache:
    """The current round's cache wherever it can serve, since a new one means every image again."""
    settings, device = lesson.settings, pick_device()
    if parent:
        return FeatureCache(home.cache, parent.projection, device)
    pictures = [example.picture for example in lesson.examples]
    current = snapshot.current
    if current and _same_features(current, settings):
        with suppress(StorageError):  # Training from scratch is the remedy for a damaged round.
            projection = load_detector(home, current, current.label_ids).projection
            if 2 * projection.images > min(len(pictures), PROJECTION_SAMPLE):
                return FeatureCache(home.cache, projection, device)
    return fit_cache(home.cache, settings.backbone, settings.pixels, pictures, device, progress)


def _anchored(settings: Settings) -> Settings:
    """With models' folders as absolute paths, since later runs start elsewhere."""
    named = {name: getattr(settings, name) for name in Settings.MODELS}
    folders = {name: Path(model).expanduser() for name, model in named.items()}
    return settings.model_copy(
        update={name: str(path.resolve()) for name, path in folders.items() if path.is_dir()}
    )


@contextmanager
def _alone(home: Home, project_id: int, name: str) -> Iterator[None]:
    lock = FileLock(home.path / "locks" / f"training-{project_id}.lock", blocking=False)
    with writing_to(home.path):
        try:
            lock.acquire()
        except Timeout as error:
            raise ConflictError(
                f'"{name}" is being trained already. Let that finish or stop it, then try again.'
            ) from error
    try:
        yield
    finally:
        lock.release()
