"""Everything that a round learns from, gathered before its detector is touched."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from capsight.core.detections import Detections
from capsight.core.errors import StorageError
from capsight.core.progress import Progress
from capsight.core.words import Share
from capsight.db.tables import Round
from capsight.learning.devices import pick_device
from capsight.learning.examples import Example
from capsight.learning.features import PROJECTION_SAMPLE, FeatureCache, fit_cache
from capsight.learning.phases import Inheritance, Lesson
from capsight.learning.pretrained import model_folder
from capsight.learning.settings import Settings
from capsight.learning.views import PLAIN
from capsight.services.asking.propagating import Spread, propagate
from capsight.services.home import Home
from capsight.services.rounds.captions import Reading, read_captions
from capsight.services.rounds.inheriting import (
    Footing,
    Legacy,
    footing,
    legacy,
    same_features,
    stored_findings,
)
from capsight.services.rounds.lessons import check_teachable, in_share, make_lesson, picture_of
from capsight.services.rounds.models import load_detector
from capsight.services.rounds.snapshot import Item, Snapshot, checked
from capsight.services.rounds.surveying import is_surveyed, survey_stored
from capsight.services.sharding.stages import fill_features


@dataclass(frozen=True)
class Prepared:
    snapshot: Snapshot
    footing: Footing
    used: list[Item]
    """All but the excluded images."""
    reading: Reading
    lesson: Lesson
    inheritance: Inheritance | None
    features: FeatureCache
    propagated: int
    notes: list[str]


def prepare(
    home: Home,
    snapshot: Snapshot,
    settings: Settings,
    progress: Progress,
    *,
    from_scratch: bool = False,
) -> Prepared:
    snapshot, notes = checked(snapshot)
    stand = footing(home, snapshot, settings, from_scratch=from_scratch)
    notes += [f"Trained from scratch, because {stand.restart}."] if stand.restart else []
    shares, parent = stand.shares, stand.parent
    check_teachable(snapshot, shares)
    used = [i for i, share in zip(snapshot.items, shares, strict=True) if share != Share.EXCLUDED]
    for model in settings.models:  # A failed download should not come after the long stages.
        model_folder(model, progress)

    trained = in_share(snapshot, shares, Share.TRAIN)
    read = [*trained, *in_share(snapshot, shares, Share.VALIDATION)]
    before = legacy(home, snapshot, parent, read, settings, progress) if parent else None
    witnessed = stored_findings(home, snapshot, stand.witness, read) if stand.witness else None
    evidence = before.found if before else witnessed
    reading = read_captions(home, snapshot, shares, settings, evidence, progress)
    lesson = make_lesson(snapshot, shares, reading, settings)
    features = _features(home, snapshot, lesson, before, progress)
    shots = [(picture_of(item), PLAIN) for item in used]
    shots += [(e.picture, view) for e in lesson.examples for view in range(1, e.views)]
    fill_features(home, features, shots, progress)

    inheritance, spread = None, {}
    if parent and before:
        spread = _spread(home, snapshot, parent, progress) if settings.propagate else {}
        examples = [
            _continued(snapshot, item, example, before, reading, spread.get(item.image.id, ()))
            for item, example in zip(trained, lesson.examples, strict=True)
        ]
        lesson = replace(lesson, examples=examples)
        found, silver = [before.found[i] for i in trained], [before.silver.get(i) for i in trained]
        inheritance = Inheritance(before.detector, found, silver, parent.number)
    propagated = sum(len(spread.get(item.image.id, ())) for item in trained)
    return Prepared(
        snapshot, stand, used, reading, lesson, inheritance, features, propagated, notes
    )


def _spread(
    home: Home, snapshot: Snapshot, parent: Round, progress: Progress
) -> dict[int, list[Spread]]:
    """By image id: what the snapshot's decisions reach, less what people have vetoed."""
    if not snapshot.last_decision_id:
        return {}
    if not is_surveyed(home, parent):
        survey_stored(home, snapshot, parent, progress)
    by_image, labels = defaultdict(list), {*snapshot.label_ids, None}
    for one in propagate(home, snapshot.project.name, parent, snapshot.label_ids):
        seen = one.decision_id <= snapshot.last_decision_id and one.verdict in labels
        if seen and not one.vetoed:
            by_image[one.image_id].append(one)
    return by_image


def _continued(
    snapshot: Snapshot,
    item: Item,
    example: Example,
    before: Legacy,
    reading: Reading,
    spread: Sequence[Spread],
) -> Example:
    """With what decisions have spread to it, and whether it has anything new to teach."""

    def boxes(reached: Sequence[tuple[Spread, int]]) -> Detections:
        pixels = Detections.of(
            [one.box for one, _ in reached],
            [snapshot.position(label) for _, label in reached],
            [one.weight for one, _ in reached],
        )
        return pixels.scaled(1 / item.image.width, 1 / item.image.height)

    right = boxes([(one, one.verdict) for one in spread if one.verdict is not None])
    wrong = boxes([(one, one.label) for one in spread if one.verdict != one.label])
    reread = before.extracted.get(item.image.id) != frozenset(reading.extracted.get(item, ()))
    changed = item.image.id in before.touched or (not example.reviewed and (reread or bool(spread)))
    recent = item.image.id in before.recent
    return replace(example, silver=right, denied=wrong, changed=changed, recent=recent)


def _features(
    home: Home, snapshot: Snapshot, lesson: Lesson, before: Legacy | None, progress: Progress
) -> FeatureCache:
    """The current round's cache wherever it can serve, since a new one means every image again."""
    settings, device = lesson.settings, pick_device()
    if before:
        return FeatureCache(home.cache, before.detector.projection, device)
    pictures = [example.picture for example in lesson.examples]
    current = snapshot.current
    if current and same_features(current, settings):
        with suppress(StorageError):  # Training from scratch is the remedy for a damaged round.
            projection = load_detector(home, current, current.label_ids).projection
            if 2 * projection.images > min(len(pictures), PROJECTION_SAMPLE):
                return FeatureCache(home.cache, projection, device)
    return fit_cache(home.cache, settings.backbone, settings.pixels, pictures, device, progress)
