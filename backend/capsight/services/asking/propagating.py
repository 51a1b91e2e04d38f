"""Which of a round's detections the decisions in force reach."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import false, or_, select

from capsight.analytics.propagation import Reached, spread_confirmations, spread_denials
from capsight.core.annotations import Act, Annotation, DecisionKind
from capsight.core.boxes import Box, Floats, Ints
from capsight.db.tables import Decision, Project, Round
from capsight.services.annotations import act_of, in_force
from capsight.services.asking.state import Reviewed, reviewed
from capsight.services.asking.vetoes import load_vetoes
from capsight.services.home import Home
from capsight.services.projects import find_project, succession_of

DETECTIONS_A_PART = 12_000
"""A label with more is parted by its images' ids, and a decision spreads in its own image's part.

Otherwise the work would grow with the label's decisions times its detections.
"""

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


@dataclass(frozen=True)
class _Field:
    """One label's detections in one part of the images, and the decisions that spread there."""

    label: int
    rows: Ints
    seeds: list[_Seed]
    right: list[Floats]


def propagate(
    home: Home, project_name: str, round_: Round, labels: Collection[int], near: Sequence[int] = ()
) -> list[Spread]:
    """Among the detections of `labels`. Held-out images neither give nor take.

    With the ids of images in `near`, only their parts of a large label are worked out.
    """
    with home.db.read() as session:
        project = find_project(session, project_name)
        state, vetoes = reviewed(home, session, project, round_), load_vetoes(session, project)
        fields = _fields(state, project, labels, near)
    vectors, spread = state.vectors, []
    for field in fields:
        rows = state.unanswered(field.rows)
        for seed, one in _reach(state, rows, field):
            image_id, box = int(vectors.found_image_ids[rows[one.row]]), vectors.box(rows[one.row])
            facts = (
                seed.decision_id,
                image_id,
                box,
                field.label,
                seed.verdict,
                one.hop,
                one.weight,
            )
            spread.append(Spread(*facts, vetoed=vetoes.forbid(seed.decision_id, image_id, box)))
    return spread


def _fields(
    state: Reviewed, project: Project, labels: Collection[int], near: Sequence[int]
) -> list[_Field]:
    found, succession = state.vectors.found, succession_of(state.session, project)
    likely = found.scores >= _LEAST_CONFIDENCE
    rows = {label: np.flatnonzero(likely & (found.labels == label)) for label in labels}
    parts = {label: 1 + len(own) // DETECTIONS_A_PART for label, own in rows.items()}
    members = [member for label in labels for member in succession.members(label)]
    standing = select(Decision).filter_by(project_id=project.id).where(in_force())
    standing = standing.where(
        Decision.before_label_id.in_(members)
        | Decision.after_label_id.in_(members)
        | (Decision.kind == DecisionKind.ABSENT)
    )
    wanted = {count: {image % count for image in near} for count in parts.values()}
    if near:
        some = ((Decision.image_id % count).in_(own) for count, own in wanted.items())
        standing = standing.where(or_(false(), *some))
    seeds: dict[tuple[int, int], list[_Seed]] = defaultdict(list)
    for decision in state.session.scalars(standing.order_by(Decision.id)):
        act = succession.act(act_of(decision))
        for label in labels_spread_in(act).intersection(labels):
            part = decision.image_id % parts[label]
            if not near or part in wanted[parts[label]]:
                seeds[label, part] += _seeds(state, decision, act, label)

    fields, images = [], state.vectors.found_image_ids
    for (label, part), own in seeds.items():
        denies = any(seed.verdict != label for seed in own)
        right = _right(state, label, part, parts[label]) if denies else []
        inside = images[rows[label]] % parts[label] == part
        fields.append(_Field(label, rows[label][inside], own, right))
    return fields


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


def _reach(state: Reviewed, rows: Sequence[int], field: _Field) -> list[tuple[_Seed, Reached]]:
    """A denial has the first claim on a detection, since a confirmation changes less."""
    looks, confidences = state.vectors.looks[rows], state.vectors.found.scores[rows]

    def stacked(some: Sequence[Floats]) -> Floats:
        return np.array(some, dtype=np.float32).reshape(len(some), looks.shape[1])

    agreeing = [seed for seed in field.seeds if seed.verdict == field.label]
    denying = [seed for seed in field.seeds if seed.verdict != field.label]
    sure, wrong = (stacked([seed.look for seed in some]) for some in (agreeing, denying))
    denied = spread_denials(looks, wrong, stacked(field.right)) if denying else []
    confidences[[one.row for one in denied]] = 0
    confidences[state.uncaptioned[rows] > 0] = 0  # A mismatch is for a person to settle.
    confirmed = spread_confirmations(looks, confidences, sure, wrong)
    return [(denying[r.seed], r) for r in denied] + [(agreeing[r.seed], r) for r in confirmed]


def _right(state: Reviewed, label: int, part: int, parts: int) -> list[Floats]:
    """What people's boxes of the label look like, in one part of the images."""
    having = [
        image
        for image, said in state.said.items()
        if image % parts == part and label in said.present and image not in state.unused
    ]
    looks = []
    for image_id in sorted(having)[-_MOST_RIVALS:]:
        boxes = state.said[image_id].boxes
        looks += state.looks(image_id, [b.box for b in boxes if b.label == label and not b.crowd])
    return looks
