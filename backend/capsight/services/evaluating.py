"""Scoring the current round."""

from capsight.core.errors import InputError
from capsight.core.progress import Progress, silent
from capsight.core.words import Split
from capsight.db.tables import Round
from capsight.services.home import Home
from capsight.services.labels.results import renamed_scores
from capsight.services.rounds.scores import Scores, key_of_test, score_round
from capsight.services.rounds.shares import seen_before
from capsight.services.rounds.snapshot import Item, Snapshot, checked, take_snapshot


class Evaluation(Scores):
    round: int
    notes: list[str]
    left_out: int = 0
    """Test images that are not scored, because the round was trained on them or on a copy."""


def untrained(project_name: str) -> InputError:
    return InputError(f'"{project_name}" has no round yet. Run `capsight train` on it first.')


def evaluate(home: Home, project_name: str, progress: Progress = silent) -> Evaluation:
    """On the test images as they are now. If they are unchanged, the stored scores are returned."""
    snapshot, notes = checked(take_snapshot(home, project_name))
    round_ = snapshot.current
    if round_ is None:
        raise untrained(project_name)
    gold = [item for item in snapshot.items if item.said.complete]
    test = [item for item in gold if item.image.split == Split.TEST]
    test = test or [item for item in gold if item.image.id in snapshot.current_test]
    scores = renamed_scores(round_, dict(zip(snapshot.label_ids, snapshot.names, strict=True)))
    stored = Evaluation(round=round_.number, notes=notes, **scores)
    if (stored.test_key, round_.label_ids) == (key_of_test(test), snapshot.label_ids):
        return stored
    return _again(home, snapshot, round_, test, stored, progress)


def _again(
    home: Home,
    snapshot: Snapshot,
    round_: Round,
    test: list[Item],
    stored: Evaluation,
    progress: Progress,
) -> Evaluation:
    # Imported here, so that reading stored scores does not wait for torch.
    from capsight.services.history.reexamining import detect_again
    from capsight.services.rounds.models import load_fitted

    seen = seen_before(test, load_fitted(home, round_))
    unseen = [item for item, fitted in zip(test, seen, strict=True) if not fitted]
    found = detect_again(home, snapshot, round_, unseen, progress)
    scores = score_round(snapshot, unseen, found, stored.extractor)
    return Evaluation(
        round=round_.number, notes=stored.notes, left_out=int(seen.sum()), **scores.model_dump()
    )
