"""The questions whose answers the next update is expected to gain most from."""

from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from capsight.analytics.review_order import Ranking, expected_gains, rank
from capsight.core.boxes import Floats, Ints, iou
from capsight.core.words import CONFIDENT
from capsight.db.tables import Project, Round
from capsight.services.asking.state import Reviewed, reviewed
from capsight.services.asking.views import LabelQuestions, Motive, Question, QuestionPage
from capsight.services.cards import card_of, findings_by_id
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project
from capsight.services.rounds.vectors import RoundVectors
from capsight.services.search.crops import picture_around
from capsight.services.views import DetectionView

_LEAST_UNCAPTIONED = 0.3
"""A fainter detection of a label that the captions lack is mostly of nothing."""
_DOUBTFUL = 0.8
_FAR_REACH = 1.15

_rankings: WeakKeyDictionary[RoundVectors, dict[bool, dict[int, Ranking]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class _Open:
    """One label's open questions, best first."""

    rows: Ints
    gains: Floats
    reach: Floats


def questions(
    home: Home, project_name: str, label: int | None, offset: int, limit: int, *, wall: bool = False
) -> QuestionPage:
    """One question an image, about a label's best guess there.

    For a `wall`, where people accept whatever they do not click, every confident detection counts.
    """
    with home.db.read() as session:
        project = find_project(session, project_name)
        if (round_ := current_round(session, project)) is None:
            return QuestionPage(total=0, items=[], labels=[])
        state = reviewed(home, session, project, round_)
        ranked = _rankings.setdefault(state.vectors, {})
        if wall not in ranked:
            ranked[wall] = _rank(state, wall)
        every = _still_open(state, ranked[wall], wall)
        rows, reach = _in_order([own for one, own in every.items() if label in (None, one)])
        if not wall:
            first = np.sort(np.unique(state.vectors.found_image_ids[rows], return_index=True)[1])
            rows, reach = rows[first], reach[first]
        page = slice(offset, offset + limit)
        labels = [
            LabelQuestions(label_id=one, questions=len(own.rows), boxes=state.tally.boxes[one])
            for one, own in sorted(every.items(), key=lambda pair: -pair[1].gains[0])
        ]
        items = _views(state, project, round_, rows[page].tolist(), reach[page].tolist(), labels)
        return QuestionPage(total=len(rows), items=items, labels=labels)


def _rank(state: Reviewed, wall: bool) -> dict[int, Ranking]:
    vectors, captioned = state.vectors, state.captioned
    found, rankings = vectors.found, {}
    least = CONFIDENT if wall else np.where(captioned > 0, 0, _LEAST_UNCAPTIONED)
    gold = defaultdict(list)
    for image_id, said in state.said.items():
        for label in said.complete:
            gold[label].append(image_id)
    likely = np.flatnonzero(found.scores >= least)
    for label in np.unique(found.labels[likely]).tolist():
        rows = likely[found.labels[likely] == label]
        if not wall:
            rows = rows[np.unique(vectors.found_image_ids[rows], return_index=True)[1]]
        rows = rows[~np.isin(vectors.found_image_ids[rows], gold[label])]
        looks = vectors.looks[rows]
        own = rank(looks, found.scores[rows], captioned[rows], state.uncaptioned[rows])
        rankings[label] = Ranking(rows[own.rows], own.worth, own.reach)
    return rankings


def _still_open(state: Reviewed, rankings: dict[int, Ranking], wall: bool) -> dict[int, _Open]:
    vectors, every = state.vectors, {}

    def is_open(row: int, label: int) -> bool:
        image_id = int(vectors.found_image_ids[row])
        if image_id in state.unused:
            return False
        # Once the label has a box in an image, its other guesses there are no longer the best.
        boxed = not wall and label in state.said[image_id].present
        return not (boxed or state.is_answered(row, image_id))

    touched = np.zeros(vectors.image_ids.max() + 1, dtype=bool)
    spoken = np.concatenate([state.tally.images, np.fromiter(state.unused, np.int64)])
    touched[spoken[spoken < len(touched)]] = True
    for label, own in rankings.items():
        kept = ~touched[vectors.found_image_ids[own.rows]]
        kept[~kept] = [is_open(row, label) for row in own.rows[~kept].tolist()]
        if kept.any():
            gains = expected_gains(own.worth[kept], state.tally.boxes[label])
            every[label] = _Open(own.rows[kept], gains, own.reach[kept])
    return every


def _in_order(labels: list[_Open]) -> tuple[Ints, Floats]:
    """The rows and the reach of several labels' questions, best first."""
    if not labels:
        return np.zeros(0, np.int64), np.zeros(0, np.float32)
    order = np.argsort(-np.concatenate([own.gains for own in labels]), kind="stable")
    rows, reach = [own.rows for own in labels], [own.reach for own in labels]
    return np.concatenate(rows)[order], np.concatenate(reach)[order]


def _views(
    state: Reviewed,
    project: Project,
    round_: Round,
    rows: list[int],
    reach: list[float],
    labels: list[LabelQuestions],
) -> list[Question]:
    vectors, views = state.vectors, []
    findings = findings_by_id(
        state.session, project, round_, vectors.found_image_ids[rows].tolist()
    )
    usual = np.median([one.boxes for one in labels] or [0])
    for row, spread in zip(rows, reach, strict=True):
        label, box = int(vectors.found.labels[row]), vectors.box(row)
        own = findings[int(vectors.found_image_ids[row])]
        card = card_of(own, [label])
        same = [found for found in own.detections if found.label_id == label]
        found = same[int(iou(box, [one.box for one in same]).argmax())]
        holds = {
            **{Motive(one.kind): True for one in card.mismatches if one.label_id == label},
            Motive.DOUBT: found.confidence < _DOUBTFUL,
            Motive.RARE_LABEL: state.tally.boxes[label] < usual,
            Motive.REACH: spread > _FAR_REACH,
        }
        views.append(
            Question(
                image=card,
                detection=DetectionView.model_validate(found),
                crop=picture_around(card, found.box),
                motives=[motive for motive, true in holds.items() if true],
            )
        )
    return views
