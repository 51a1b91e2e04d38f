"""One round beside its base: what it scored on each label, and what went into it."""

from collections import Counter
from typing import Any

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.core.annotations import DecisionKind
from capsight.core.boxes import Floats, Ints
from capsight.db.tables import Decision, Project, Round
from capsight.db.tables.words import WordDecisionKind
from capsight.evaluation.precision_recall import interval
from capsight.services.history.examination import (
    Examination,
    load_examination,
    load_excuse,
    needs_examining,
)
from capsight.services.history.lineage import find_round, lineage
from capsight.services.history.listing import entries
from capsight.services.history.views import (
    Interval,
    LabelResult,
    LossCurve,
    RoundDetail,
    RoundExtractor,
    RoundRun,
    RoundSetting,
)
from capsight.services.home import Home
from capsight.services.projects import find_project, labels_of
from capsight.services.rounds.scores import LEAST_BOXES
from capsight.services.words.log import seen_by, standing


def round_detail(home: Home, project_name: str, number: int) -> RoundDetail:
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_, rounds = find_round(session, project, number), lineage(session, project)
        [entry] = entries(home, session, project, rounds, [number])
        base = find_round(session, project, entry.base) if entry.base else None
        names = {label.id: label.name for label in labels_of(session, project)}
        new_decisions = _new_decisions(session, round_, base)
        on_words = _new_word_decisions(home, session, project, round_, base)
    rival = base if rounds[number].rival else None
    scores, before = round_.scores, base.settings if base else {}
    return RoundDetail(
        **dict(entry),
        map=scores.get("map"),
        map75=scores.get("map75"),
        test_images=scores.get("test_images", 0),
        test_boxes=scores.get("test_boxes", 0),
        labels=_labels(home, round_, rival, names),
        extractor=_extractor(round_, base),
        new_decisions=new_decisions,
        new_word_decisions=on_words,
        settings=[
            RoundSetting(
                name=name,
                value=value,
                before=None if before.get(name) == value else before.get(name),
            )
            for name, value in round_.settings.items()
        ],
        run=RoundRun.model_validate(round_.report),
        base_run=RoundRun.model_validate(base.report) if base else None,
        losses=[
            _losses(phase, facts)
            for phase, facts in round_.report.items()
            if isinstance(facts, dict) and "losses" in facts
        ],
        preparing=any(_awaited(home, one) for one in (round_, rival) if one),
    )


def label_scores(round_: Round) -> dict[int, tuple[str, dict[str, Any]]]:
    """By id, since scores are stored under the names that the labels had then."""
    return dict(zip(round_.label_ids, round_.scores.get("per_label", {}).items(), strict=False))


def _awaited(home: Home, round_: Round) -> bool:
    due = round_.map50 is not None and needs_examining(home, round_.folder)
    return due and load_excuse(home, round_.folder) is None


def _labels(
    home: Home, round_: Round, rival: Round | None, names: dict[int, str]
) -> list[LabelResult]:
    earlier = {i: score["ap50"] for i, (_, score) in label_scores(rival).items()} if rival else {}
    spans, changes = _label_intervals(
        load_examination(home, round_.folder),
        load_examination(home, rival.folder) if rival else None,
    )
    results = []
    for label_id, (name, score) in label_scores(round_).items():
        now, before = score["ap50"], earlier.get(label_id)
        change = None if now is None or before is None else now - before
        enough = score["boxes"] >= LEAST_BOXES  # Resampling fewer gives too narrow an interval.
        results.append(
            LabelResult(
                **score,
                id=label_id,
                name=names.get(label_id, name),
                interval=spans.get(label_id) if enough else None,
                change=change,
                change_interval=changes.get(label_id) if enough else None,
            )
        )
    return results


def _label_intervals(
    now: Examination | None, before: Examination | None
) -> tuple[dict[int, Interval], dict[int, Interval]]:
    """Of each label's AP50, and of its change."""

    def by_id(ids: Ints, draws: Floats) -> dict[int, Interval]:
        spans = zip(ids.tolist(), interval(draws).astype(float).round(3).tolist(), strict=True)
        return {label_id: (low, high) for label_id, (low, high) in spans}

    if now is None:
        return {}, {}
    spans = by_id(now.label_ids, now.draws.clip(0, 100))
    if before is None:
        return spans, {}
    shared, mine, theirs = np.intersect1d(now.label_ids, before.label_ids, return_indices=True)
    return spans, by_id(shared, now.draws[mine] - before.draws[theirs])


def _extractor(round_: Round, base: Round | None) -> RoundExtractor | None:
    if not (now := round_.scores.get("extractor")):
        return None
    before = (base.scores.get("extractor") if base else None) or {}
    return RoundExtractor(
        f1=now["f1"], f1_name_matching=now["f1_name_matching"], f1_before=before.get("f1")
    )


def _new_decisions(session: Session, round_: Round, base: Round | None) -> dict[DecisionKind, int]:
    """One that was made and undone between the two rounds taught nothing."""
    seen = base.last_decision_id if base else 0
    between = (Decision.project_id == round_.project_id) & Decision.id.between(
        seen + 1, round_.last_decision_id
    )
    undone = select(Decision.undoes_id).where(between, Decision.undoes_id > seen)
    counts = select(Decision.kind, func.count()).where(
        between, Decision.id.not_in(undone), func.coalesce(Decision.undoes_id, 0) <= seen
    )
    return dict(session.execute(counts.group_by(Decision.kind)).all())


def _losses(phase: str, facts: dict[str, Any]) -> LossCurve:
    curve = facts.get("curve") or {"steps": [], "terms": {}}
    return LossCurve(phase=phase, steps=curve["steps"], terms=curve["terms"], final=facts["losses"])


def _new_word_decisions(
    home: Home, session: Session, project: Project, round_: Round, base: Round | None
) -> dict[WordDecisionKind, int]:
    now, then = (set(standing(session, project, seen_by(home, one))) for one in (round_, base))
    undone = [WordDecisionKind.UNDO] * len(then - now)
    return Counter([*(decision.kind for decision in now - then), *undone])
