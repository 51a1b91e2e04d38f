"""Running a stored round's detector on test images again."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from capsight.core.detections import Detections
from capsight.core.errors import InputError, ModelError, StorageError
from capsight.core.progress import Progress
from capsight.core.words import Share
from capsight.db.tables import Project, Round, RoundImage
from capsight.services.history.examination import excuse, needs_examining
from capsight.services.history.examining import examine_round
from capsight.services.home import Home
from capsight.services.rounds.lessons import picture_of
from capsight.services.rounds.models import load_detector
from capsight.services.rounds.scores import key_of_test
from capsight.services.rounds.snapshot import Item, Snapshot, checked, take_snapshot


def detect_again(
    home: Home, snapshot: Snapshot, round_: Round, items: Sequence[Item], progress: Progress
) -> list[Detections]:
    """With the snapshot's label positions: merged labels count as one, and removed ones go."""
    detector = load_detector(home, round_, round_.label_ids)
    found = detector.detect([picture_of(item) for item in items], home.cache, progress)
    return [
        snapshot.succession.detections(one, round_.label_ids, snapshot.label_ids) for one in found
    ]


def examine_unexamined(home: Home, progress: Progress) -> bool:
    """A chore: examine one scored round that lacks it, as those of version 0.1 do.

    Their stored detections would not do: they end at a confidence of 0.05, and curves do not.
    """
    scored = select(Round.id, Round.folder).where(Round.finished(), Round.map50.is_not(None))
    with home.db.read() as session:
        rounds = session.execute(scored.order_by(Round.id.desc())).all()
    failure = None
    for round_id, folder in rounds:
        if needs_examining(home, folder):
            try:
                _examine(home, round_id, progress)
                return True
            except (InputError, ModelError, StorageError) as error:
                excuse(home, folder, str(error), final=False)
                failure = error  # It may pass, and must not hold up the other rounds.
    if failure:
        raise failure
    return False


def _examine(home: Home, round_id: int, progress: Progress) -> None:
    with home.db.read() as session:
        round_ = session.get_one(Round, round_id)
        name = session.get_one(Project, round_.project_id).name
        tested = select(RoundImage.image_id).filter_by(round_id=round_id, share=Share.TEST)
        ids = set(session.scalars(tested))
    whole = take_snapshot(home, name)
    test = [item for item in whole.items if item.image.id in ids and item.said.complete]
    snapshot, _ = checked(replace(whole, items=test))
    if key_of_test(snapshot.items) != round_.scores.get("test_key"):
        reason = (
            f"Round {round_.number} kept only its scores, and its test images or their boxes have "
            "changed since. Curves, errors and confusions come with the next update."
        )
        excuse(home, round_.folder, reason, final=True)
        return
    found = detect_again(home, snapshot, round_, snapshot.items, progress)
    examine_round(home, snapshot, round_, snapshot.items, found)
