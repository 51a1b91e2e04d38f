"""A round's results under today's labels. The round itself keeps the labels of its time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import ColumnElement, case, select
from sqlalchemy.orm import QueryableAttribute, Session

from capsight.core.succession import GONE, Succession
from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db.tables import Detection, ExtractedLabel, Mismatch, Round
from capsight.services.rounds.vectors import RoundVectors


def todays(column: QueryableAttribute[int], succession: Succession) -> ColumnElement[int]:
    """`Succession.ids` in SQL, for a column of label ids."""
    heirs = {label: GONE if heir is None else heir for label, heir in succession.heirs.items()}
    return case(heirs, value=column, else_=column) if heirs else column.expression


def todays_detections(found: Sequence[Detection], succession: Succession) -> list[Detection]:
    """Of one image, best first. A relabelled one is a copy, which is never stored."""
    if not succession:
        return list(found)
    kept = [
        found[n] for n in succession.distinct([d.label_id for d in found], [d.box for d in found])
    ]
    return [
        _relabelled(one, succession) if one.label_id in succession.heirs else one for one in kept
    ]


_todays: WeakKeyDictionary[RoundVectors, tuple[Succession, RoundVectors]] = WeakKeyDictionary()


def todays_vectors(vectors: RoundVectors, succession: Succession) -> RoundVectors:
    """With the detections' labels as they are today. Those of removed labels are left out."""
    if not succession:
        return vectors
    known = _todays.get(vectors)
    if known is None or known[0] != succession:
        found = replace(vectors.found, labels=succession.ids(vectors.found.labels))
        kept = np.flatnonzero(found.labels != GONE)
        ids = vectors.found_image_ids[kept]
        known = (succession, replace(vectors, found=found[kept], found_image_ids=ids, kept=kept))
        _todays[vectors] = known
    return known[1]


def moot_pairs(
    session: Session, round_: Round, succession: Succession
) -> frozenset[tuple[int, int]]:
    """The round's mismatches, by the ids of image and label, that count no longer.

    They are those of removed labels; those that a merge resolves, as when the captions give one of
    the two labels and the detector finds the other; and the lesser of two that have become one.
    """
    changed = {*succession.heirs, *succession.heirs.values()} - {None}
    if not changed:
        return frozenset()
    label = {t: todays(t.label_id, succession) for t in (Detection, ExtractedLabel, Mismatch)}
    rows = {t: (t.round_id == round_.id) & t.label_id.in_(changed) for t in label}
    confident = rows[Detection] & (Detection.confidence >= CONFIDENT)
    answers = {
        MismatchKind.NOT_DETECTED: select(Detection.image_id, label[Detection]).where(confident),
        MismatchKind.NOT_CAPTIONED: select(ExtractedLabel.image_id, label[ExtractedLabel]).where(
            rows[ExtractedLabel]
        ),
    }
    covered: dict[MismatchKind, set[tuple[int, int]]] = defaultdict(set)
    for kind, query in answers.items():
        covered[kind].update((image_id, heir) for image_id, heir in session.execute(query))
    moot = set()
    listed = select(Mismatch.image_id, Mismatch.label_id, label[Mismatch], Mismatch.kind)
    worst_first = listed.where(rows[Mismatch]).order_by(Mismatch.severity.desc(), Mismatch.label_id)
    for image_id, label_id, heir, kind in session.execute(worst_first):
        if heir == GONE or (image_id, heir) in covered[kind]:
            moot.add((image_id, label_id))
        covered[kind].add((image_id, heir))
    return frozenset(moot)


def renamed_scores(round_: Round, names: Mapping[int, str]) -> dict[str, Any]:
    """The round's scores, keyed by today's `names` of its labels. Those that have none go."""
    then = dict(zip(round_.scores["per_label"], round_.label_ids, strict=True))

    def renamed(scores: dict[str, Any]) -> dict[str, Any]:
        known = {name: score for name, score in scores["per_label"].items() if then[name] in names}
        return {**scores, "per_label": {names[then[name]]: score for name, score in known.items()}}

    extractor = round_.scores["extractor"]
    return {**renamed(round_.scores), "extractor": extractor and renamed(extractor)}


def _relabelled(found: Detection, succession: Succession) -> Detection:
    fields = {column.name: getattr(found, column.name) for column in Detection.__table__.columns}
    return Detection(**{**fields, "label_id": succession.today(found.label_id)})
