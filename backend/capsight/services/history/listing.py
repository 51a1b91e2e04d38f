"""A project's rounds with their scores, and going back to one."""

import numpy as np
from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from capsight.core.annotations import DecisionKind
from capsight.core.boxes import Floats
from capsight.core.errors import ConflictError, StorageError
from capsight.db.tables import Decision, Job, Project, PrunedRound, Round
from capsight.evaluation.precision_recall import interval
from capsight.services.history.examination import load_mean_draws
from capsight.services.history.lineage import Descent, find_round, lineage
from capsight.services.history.views import Interval, RoundEntry
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.words.log import standing
from capsight.services.words.stored import last_seen


def list_history(home: Home, project_name: str) -> list[RoundEntry]:
    """Oldest first."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        rounds = lineage(session, project)
        return entries(home, session, project, rounds, list(rounds))


def use_round(home: Home, project_name: str, number: int) -> list[RoundEntry]:
    """Make any kept round the current one. The decisions that it lacks then count as unlearned."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        round_ = find_round(session, project, number)
        if session.get(PrunedRound, round_.id):
            raise ConflictError(
                f"Round {number} was pruned: it keeps its scores, but not its models. "
                "Choose another round."
            )
        if session.scalar(select(Job.id).filter_by(project_id=project.id, finished_at=None)):
            raise ConflictError(
                "A job is working from the current round. Let it finish or stop it, then try again."
            )
        if not (home.path / round_.folder).is_dir():
            raise StorageError(
                f"The models of round {number} are gone from {home.path / round_.folder}. "
                "Restore that folder from a copy, or choose another round."
            )
        project.current_round = number
    return list_history(home, project_name)


def entries(
    home: Home, session: Session, project: Project, rounds: dict[int, Descent], numbers: list[int]
) -> list[RoundEntry]:
    test_sets = list(dict.fromkeys(one.test_key for one in rounds.values()))
    reasons = select(Round.number, Round.report["held_back"].as_string())
    wanted = (Round.project_id == project.id) & Round.number.in_(numbers)
    held_back: dict[int, str | None] = dict(session.execute(reasons.where(wanted)).all())
    pruned = set(session.scalars(select(Round.number).join(PrunedRound).where(wanted)))
    spent = _decisions_in_force(session, project, [one.last_decision_id for one in rounds.values()])

    def entry(one: Descent) -> RoundEntry:
        draws = None if one.map50 is None else load_mean_draws(home, one.folder)
        before = load_mean_draws(home, one.rival.folder) if one.rival else None
        on_words = standing(session, project, last_seen(home.path / one.folder))
        return RoundEntry(
            number=one.number,
            current=one.number == project.current_round,
            parent=one.parent,
            base=one.base.number if one.base else None,
            test_set=test_sets.index(one.test_key) + 1,
            map50=one.map50,
            interval=None if draws is None else _middle(draws.clip(0, 100)),
            change=one.change,
            change_interval=None if draws is None or before is None else _middle(draws - before),
            decisions=spent[one.last_decision_id] + len(on_words),
            held_back=held_back[one.number],
            pruned=one.number in pruned,
            created_at=one.created_at,
        )

    return [entry(rounds[number]) for number in numbers]


def _middle(draws: Floats) -> Interval | None:
    low, high = interval(draws).tolist()
    return None if np.isnan(low) else (low, high)


def _decisions_in_force(session: Session, project: Project, moments: list[int]) -> dict[int, int]:
    """At each of these decisions' ids. Every undo takes back exactly one earlier decision."""
    step = func.sum(case((Decision.kind == DecisionKind.UNDO, -1), else_=1))
    counts, last = {0: 0}, 0
    for moment in sorted(set(moments) - {0}):
        between = (Decision.project_id == project.id) & Decision.id.between(last + 1, moment)
        counts[moment] = counts[last] + (session.scalar(select(step).where(between)) or 0)
        last = moment
    return counts
