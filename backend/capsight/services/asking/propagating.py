"""Which of a round's detections the decisions in force reach."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.analytics.propagation import Reached, spread_confirmations, spread_denials
from capsight.core.annotations import Act, Annotation, DecisionKind
from capsight.core.boxes import Box, Floats
from capsight.db.tables import Decision, Project, Round
from capsight.services.annotations import act_of, in_force
from capsight.services.asking.state import Reviewed, reviewed
from capsight.services.asking.vetoes import load_vetoes
from capsight.services.home import Home
from capsight.services.projects import succession_of

_LEAST_CONFIDENCE = 0.15
"""A fainter detection is neither taught nor in anybody's way."""
_MOST_RIVALS = 1000


@dataclass(frozen=True)
class Spread:
    """One detection that a decision reached."""

    decision_id: int
    image_id: int
    box: Box
    label: int
    verdict: int | None
    """The label that it is taught as. None: it is taught as wrong."""
    hop: int
    weight: float
    vetoed: bool


@dataclass(frozen=True)
class _Seed:
    decision_id: int
    verdict: int | None
    look: Floats


def propagate(
    home: Home, session: Session, project: Project, round_: Round, labels: Collection[int]
) -> list[Spread]:
    """Among the detections of `labels`. Held-out images neither give nor take."""
    state, succession = reviewed(home, session, project, round_), succession_of(session, project)
    standing = select(Decision).filter_by(project_id=project.id).where(in_force())
    seeds: dict[int, list[_Seed]] = defaultdict(list)
    for decision in session.scalars(standing.order_by(Decision.id)):
        act = succession.act(act_of(decision))
        for label in labels_spread_in(act).intersection(labels):
            seeds[label] += _seeds(state, decision, act, label)

    vectors, vetoes, spread = state.vectors, load_vetoes(session, project), []
    for label, own in seeds.items():
        rows = state.unanswered(label, _LEAST_CONFIDENCE)
        for seed, reached in _reach(state, rows, label, own):
            row = rows[reached.row]
            image_id, box = int(vectors.found_image_ids[row]), vectors.box(row)
            facts = (
                seed.decision_id,
                image_id,
                box,
                label,
                seed.verdict,
                reached.hop,
                reached.weight,
            )
            spread.append(Spread(*facts, vetoed=vetoes.forbid(seed.decision_id, image_id, box)))
    return spread


def labels_spread_in(act: Act) -> set[int]:
    """The labels among whose detections a decision can spread."""
    boxes = [box for box in (act.before, act.after) if box]
    return {box.label for box in boxes} | (act.labels if act.kind is DecisionKind.ABSENT else set())


def _seeds(state: Reviewed, decision: Decision, act: Act, label: int) -> list[_Seed]:
    """What a decision says of `label`: nothing if a later one has overruled it."""
    image_id, vectors = decision.image_id, state.vectors
    if image_id in state.unused:
        return []
    said = state.said.get(image_id, Annotation())
    verdict: int | None
    if act.after and act.after in said.boxes:
        looks, verdict = state.looks(image_id, [act.after.box]), act.after.label
    elif act.before and act.before in said.rejected:
        looks, verdict = state.looks(image_id, [act.before.box]), None
    elif act.kind is DecisionKind.ABSENT and label in said.absent:
        # Whatever the detector took for the label is then wrong.
        rows = vectors.found_in(image_id)
        looks, verdict = list(vectors.looks[rows][vectors.found.labels[rows] == label][:1]), None
    else:
        return []
    return [_Seed(decision.id, verdict, look) for look in looks]


def _reach(
    state: Reviewed, rows: Sequence[int], label: int, seeds: Sequence[_Seed]
) -> list[tuple[_Seed, Reached]]:
    """A denial has the first claim on a detection, since a confirmation changes less."""
    looks, confidences = state.vectors.looks[rows], state.vectors.found.scores[rows]

    def stacked(some: Sequence[Floats]) -> Floats:
        return np.array(some, dtype=np.float32).reshape(len(some), looks.shape[1])

    agreeing = [seed for seed in seeds if seed.verdict == label]
    denying = [seed for seed in seeds if seed.verdict != label]
    sure, wrong = (stacked([seed.look for seed in some]) for some in (agreeing, denying))
    denied = spread_denials(looks, wrong, stacked(_right(state, label))) if denying else []
    confidences[[one.row for one in denied]] = 0
    confidences[state.uncaptioned[rows] > 0] = 0  # A mismatch is for a person to settle.
    confirmed = spread_confirmations(looks, confidences, sure, wrong)
    return [(denying[r.seed], r) for r in denied] + [(agreeing[r.seed], r) for r in confirmed]


def _right(state: Reviewed, label: int) -> list[Floats]:
    """What people's boxes of the label look like."""
    having = [
        i for i, said in state.said.items() if label in said.present and i not in state.unused
    ]
    looks = []
    for image_id in sorted(having)[-_MOST_RIVALS:]:
        boxes = state.said[image_id].boxes
        looks += state.looks(image_id, [b.box for b in boxes if b.label == label and not b.crowd])
    return looks
