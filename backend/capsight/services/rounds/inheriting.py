"""Whether a round can continue the current one, and what it takes over from it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from sqlalchemy import select, union
from sqlalchemy.orm import Session

from capsight.core.detections import Detections
from capsight.core.errors import StorageError
from capsight.core.progress import Progress
from capsight.core.words import Share, Split
from capsight.db.tables import (
    AnnotationFile,
    CheckedImage,
    Decision,
    Detection,
    ExtractedLabel,
    Round,
    RoundImage,
)
from capsight.learning.detector import Detector
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.rounds.lessons import in_share, picture_of
from capsight.services.rounds.models import load_detector, load_fitted
from capsight.services.rounds.scores import LEAST_BOXES
from capsight.services.rounds.shares import assign_shares, seen_before
from capsight.services.rounds.snapshot import Item, Snapshot
from capsight.services.rounds.stored import in_parts

_WEIGHING = ("silver", "weights", "scorers", "siglip_model", "imagenet_model")
_RECENT_UPDATES = 3


@dataclass(frozen=True)
class Footing:
    shares: list[Share]
    parent: Round | None = None
    fitted: Sequence[bytes] = ()
    """The fingerprints of all that the parent was ever trained on."""
    restart: str | None = None
    """Why the current round cannot be continued."""
    witness: Round | None = None
    """The current round, if its detections may serve as image evidence in a new start."""


@dataclass(frozen=True)
class Legacy:
    """The parent's results, with the snapshot's label positions and boxes as fractions."""

    detector: Detector
    found: Mapping[Item, Detections]
    silver: Mapping[Item, Detections]
    """For the images whose silver boxes were weighed as they would be now."""
    extracted: Mapping[int, frozenset[int]]
    """By image id, for the images that it had."""
    touched: frozenset[int]
    """The ids of the images that were decided on or boxed after it began."""
    recent: frozenset[int]
    """The same, after its ancestor of a few updates ago began."""


def footing(home: Home, snapshot: Snapshot, settings: Settings, *, from_scratch: bool) -> Footing:
    current = snapshot.current
    if current is None:
        return Footing(assign_shares(snapshot.items))
    try:
        fitted = load_fitted(home, current)
    except StorageError:
        if from_scratch:  # That is the remedy for a damaged round.
            return Footing(assign_shares(snapshot.items))
        raise
    test = [item for item in snapshot.items if item.image.split == Split.TEST]
    if seen_before(test, fitted).any():
        reason = "the current round was trained on images that are now in the test split"
        return Footing(assign_shares(snapshot.items), restart=None if from_scratch else reason)
    if from_scratch:
        return Footing(assign_shares(snapshot.items), witness=current)
    if not same_features(current, settings):
        reason = "the backbone or its pixels changed"
        return Footing(assign_shares(snapshot.items), restart=reason, witness=current)
    shares = assign_shares(snapshot.items, fitted)
    # What the current round has seen cannot be held out, and it has seen every unboxed image.
    if not _has_score(snapshot, shares):
        anew = assign_shares(snapshot.items)
        if _has_score(snapshot, anew):
            reason = "there are now enough gold images to hold some out for a score"
            return Footing(anew, restart=reason, witness=current)
    return Footing(shares, current, fitted)


def same_features(round_: Round, settings: Settings) -> bool:
    return all(round_.settings[name] == getattr(settings, name) for name in ("backbone", "pixels"))


def legacy(
    home: Home,
    snapshot: Snapshot,
    parent: Round,
    items: Sequence[Item],
    settings: Settings,
    progress: Progress,
) -> Legacy:
    """For `items`. Only those that the parent has no results for are run through its detector."""
    detector = load_detector(home, parent, snapshot.forebears(parent))
    with home.db.read() as session:
        had = select(RoundImage.image_id).filter_by(round_id=parent.id)
        known = set(session.scalars(had.where(RoundImage.share != Share.EXCLUDED)))
        extracted: dict[int, list[int]] = {image_id: [] for image_id in known}
        listed = select(ExtractedLabel.image_id, ExtractedLabel.label_id)
        for image_id, label_id in session.execute(listed.filter_by(round_id=parent.id)):
            extracted[image_id].append(label_id)
        touched = _touched(session, snapshot, parent)
        recent = _touched(session, snapshot, _ancestor(session, parent))

    stored = _stored_detections(home, parent)
    found: dict[Item, Detections] = {}
    silver: dict[Item, Detections] = {}
    then = Settings.checked(parent.settings)
    weighed_alike = all(getattr(then, name) == getattr(settings, name) for name in _WEIGHING)
    for item in items:
        if item.image.id in known:
            found[item], weighed = _restored(snapshot, item, stored[item.image.id])
            silver |= {item: weighed} if weighed_alike else {}
    new = [item for item in items if item not in found]
    pictures = [picture_of(item) for item in new]
    found |= zip(new, detector.detect(pictures, home.cache, progress), strict=True)
    given = {i: snapshot.positions(snapshot.succession.todays(ids)) for i, ids in extracted.items()}
    return Legacy(detector, found, silver, given, touched, recent)


def stored_findings(
    home: Home, snapshot: Snapshot, round_: Round, items: Sequence[Item]
) -> dict[Item, Detections]:
    """Like `Legacy.found`, with nothing for the images that the round lacked."""
    stored = _stored_detections(home, round_)
    return {item: _restored(snapshot, item, stored[item.image.id])[0] for item in items}


def _has_score(snapshot: Snapshot, shares: Sequence[Share]) -> bool:
    return sum(len(i.said.boxes) for i in in_share(snapshot, shares, Share.TEST)) >= LEAST_BOXES


def _stored_detections(home: Home, round_: Round) -> dict[int, list[Sequence[float | None]]]:
    """By image id, best first: the corners, the label's id, the confidence and any weight."""
    corners = (Detection.x0, Detection.y0, Detection.x1, Detection.y1)
    facts = (Detection.label_id, Detection.confidence, Detection.weight)
    listed = select(Detection.image_id, *corners, *facts)
    stored: dict[int, list[Sequence[float | None]]] = defaultdict(list)
    best_first = listed.order_by(Detection.confidence.desc(), Detection.id)
    for image_id, *row in in_parts(home, round_, Detection, best_first):
        stored[image_id].append(row)
    return stored


def _restored(
    snapshot: Snapshot, item: Item, rows: Sequence[Sequence[float | None]]
) -> tuple[Detections, Detections]:
    """An image's detections, and those of them that were silver boxes."""
    table = np.array(rows, dtype=np.float64).reshape(-1, 7)
    table = table[snapshot.succession.distinct(table[:, 4].astype(int).tolist(), table[:, :4])]
    labels = [snapshot.position(label) for label in snapshot.succession.ids(table[:, 4]).tolist()]
    found = Detections.of(table[:, :4], labels, table[:, 5])
    found = found.scaled(1 / item.image.width, 1 / item.image.height)
    return found, found.rescored(table[:, 6])[np.isfinite(table[:, 6])]


def _ancestor(session: Session, round_: Round) -> Round:
    for _ in range(_RECENT_UPDATES):
        above = select(Round).filter_by(project_id=round_.project_id, number=round_.parent)
        round_ = (session.scalar(above) if round_.parent else None) or round_
    return round_


def _touched(session: Session, snapshot: Snapshot, parent: Round) -> frozenset[int]:
    began = parent.created_at - timedelta(seconds=parent.report.get("seconds", 0))
    decided = select(Decision.image_id).filter_by(project_id=snapshot.project.id)
    boxed = select(CheckedImage.image_id).join(AnnotationFile)
    since = union(
        decided.where(Decision.id.between(parent.last_decision_id + 1, snapshot.last_decision_id)),
        boxed.filter_by(project_id=snapshot.project.id).where(AnnotationFile.imported_at > began),
    )
    return frozenset(session.scalars(since))
