"""Features and detection, split into shards in a job that may get help, and whole elsewhere."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import select

from capsight.core.detections import Detections
from capsight.core.progress import Progress
from capsight.core.words import JobState
from capsight.db.tables import Job
from capsight.learning.backbone import Projection
from capsight.learning.detection import detect
from capsight.learning.detector import Detector
from capsight.learning.examples import Picture, Shot
from capsight.learning.features import COMPUTING, FeatureCache
from capsight.learning.views import PLAIN
from capsight.services.claims import current_claim
from capsight.services.home import Home
from capsight.services.sharding.dealing import deal
from capsight.services.sharding.ledger import call_for_help
from capsight.services.sharding.parcels import SHELF, Parcel

STEP = 32
"""A multiple of every batch size, so that an image is in the same batch as without shards."""
LARGEST = 16 * STEP
_WANTED_SHARDS = 16


def split(shots: Sequence[Shot]) -> list[Sequence[Shot]]:
    size = min(STEP * math.ceil(max(len(shots), 1) / _WANTED_SHARDS / STEP), LARGEST)
    return [shots[start : start + size] for start in range(0, len(shots), size)]


def fill_features(
    home: Home, features: FeatureCache, shots: Sequence[Shot], progress: Progress
) -> None:
    if call_for_help():
        missing = features.missing(shots)
        cached = len(shots) - len(missing)
        if len(missing) > STEP:
            features.check_space(len(missing))
            report = lambda done: progress(COMPUTING, cached + done, len(shots))  # noqa: E731
            with _shared(home, features.projection, split(missing), report):
                pass
        shots = missing  # A file that another machine wrote may not show here yet.
    features.fill(shots, progress)


def find(
    home: Home,
    detector: Detector,
    pictures: Sequence[Picture],
    features: FeatureCache,
    progress: Progress,
    stage: str = "Detecting",
) -> list[Detections]:
    """Each picture's detections, with raw scores."""
    if not call_for_help() or len(pictures) <= STEP:
        return detect(detector.head, pictures, features, progress, stage)
    parts, total = split([(picture, PLAIN) for picture in pictures]), len(pictures)
    found: list[Detections] = []
    with _shared(home, detector, parts, lambda done: progress(stage, done, total)) as parcel:
        for number, shots in enumerate(parts):
            part = parcel.found(number)
            found += part or detect(detector.head, [picture for picture, _ in shots], features)
    return found


@contextmanager
def _shared(
    home: Home,
    model: Detector | Projection,
    parts: Sequence[Sequence[Shot]],
    report: Callable[[int], None],
) -> Iterator[Parcel]:
    """The parcel, with every part done."""
    held, call = current_claim(), call_for_help()
    assert held is not None
    assert call is not None
    report(0)
    _discard_leftovers(home)
    parcel = Parcel.packed(home, held.job_id, model, parts)
    try:
        tasks = [parcel.task(number, len(part)) for number, part in enumerate(parts)]
        deal(home, held, call, tasks, parcel.do, report)
        yield parcel
    finally:
        parcel.discard()


def _discard_leftovers(home: Home) -> None:
    """The parcels of killed workers, once their jobs are over."""
    names = [folder.name for folder in (home.cache / SHELF).glob("*")]
    with home.db.read() as session:
        running = set(map(str, session.scalars(select(Job.id).filter_by(state=JobState.RUNNING))))
    for name in names:
        if name.partition("-")[0] not in running:
            Parcel(home, name).discard()
