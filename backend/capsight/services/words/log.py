"""The log of decisions on words and image evidence, and what it comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, aliased

from capsight.db.tables import Project, Round, WordDecision
from capsight.db.tables.words import WordDecisionKind
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.terms import with_plurals, words
from capsight.services.home import Home
from capsight.services.projects import every_label, succession_of
from capsight.services.words.stored import last_seen


@dataclass(frozen=True)
class Choices:
    """What is decided for one label."""

    rules: tuple[Rule, ...] = ()
    evidence: bool = False

    def after(self, kind: WordDecisionKind, phrase: str | None) -> "Choices":
        if phrase is None:
            return replace(self, evidence=kind is WordDecisionKind.EVIDENCE_ON)
        rule = Rule(phrase, means=kind is WordDecisionKind.ADD)
        if rule in self.rules:
            return self
        return replace(self, rules=(*(r for r in self.rules if r.phrase != phrase), rule))


def load_choices(
    session: Session, project: Project, until: int | None = None
) -> dict[int, Choices]:
    """By today's label ids: now, or when the decision `until` was the last.

    A label that was merged leaves its heir its name and its decisions, but no mute of the heir's
    own name.
    """
    succession = succession_of(session, project)
    labels = every_label(session, project) if succession else []
    names = {label.id: " ".join(words(label.name)) for label in labels}
    choices: dict[int, Choices] = {}

    def apply(label_id: int, kind: WordDecisionKind, phrase: str | None) -> None:
        heir = succession.today(label_id)
        if heir is not None and (heir == label_id or phrase not in with_plurals(names[heir])):
            choices[heir] = choices.get(heir, Choices()).after(kind, phrase)

    for former in filter(names.get, succession.heirs):
        apply(former, WordDecisionKind.ADD, names[former])
    for decision in standing(session, project, until):
        for label_id in decision.label_ids:
            apply(label_id, decision.kind, decision.phrase)
    return choices


def standing(
    session: Session, project: Project, until: int | None = None
) -> Sequence[WordDecision]:
    """The decisions in force, oldest first: now, or when the decision `until` was the last."""
    until = last_word_decision_id(session, project) if until is None else until
    listed = select(WordDecision).filter_by(project_id=project.id).where(_in_force(until))
    return session.scalars(listed.order_by(WordDecision.id)).all()


def last_word_decision_id(session: Session, project: Project) -> int:
    """It changes with every decision and undo."""
    return session.scalar(select(func.max(WordDecision.id)).filter_by(project_id=project.id)) or 0


def seen_by(home: Home, round_: Round | None) -> int:
    return last_seen(home.path / round_.folder) if round_ else 0


def unlearned_word_decisions(
    home: Home, session: Session, project: Project, round_: Round | None
) -> int:
    """Those made or undone since the round began. One that was made and undone is neither."""
    then = standing(session, project, seen_by(home, round_))
    return len(set(standing(session, project)).symmetric_difference(then))


def _in_force(until: int) -> ColumnElement[bool]:
    undo = aliased(WordDecision)
    undone = select(undo.id).where(undo.undoes_id == WordDecision.id, undo.id <= until).exists()
    return (WordDecision.id <= until) & (WordDecision.kind != WordDecisionKind.UNDO) & ~undone
