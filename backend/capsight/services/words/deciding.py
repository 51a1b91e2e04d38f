"""Adding to the log of decisions on words and image evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.db.tables import Project, User, WordDecision
from capsight.db.tables.words import WordDecisionKind
from capsight.learning.extractor.terms import words
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project, labels_of, succession_of
from capsight.services.words.log import Choices, load_choices, seen_by, standing
from capsight.services.words.views import WordDecisionView

MOST_WORDS = 8

_FIELDS = {
    WordDecisionKind.MUTE: ["label_ids", "phrase"],
    WordDecisionKind.ADD: ["label_ids", "phrase"],
    WordDecisionKind.EVIDENCE_ON: ["label_ids"],
    WordDecisionKind.EVIDENCE_OFF: ["label_ids"],
    WordDecisionKind.UNDO: ["undoes"],
}


@dataclass(frozen=True)
class WordAct:
    kind: WordDecisionKind
    label_ids: Sequence[int] = ()
    phrase: str | None = None
    undoes: int | None = None

    def checked(self) -> "WordAct":
        """With its phrase and labels as they are stored."""
        given = {"label_ids": self.label_ids or None, "phrase": self.phrase, "undoes": self.undoes}
        if [name for name, value in given.items() if value is not None] != _FIELDS[self.kind]:
            wanted = " and ".join(_FIELDS[self.kind])
            raise InputError(f'A decision of the kind "{self.kind}" takes {wanted}, and no more.')
        phrase = None if self.phrase is None else plain_phrase(self.phrase)
        return replace(self, label_ids=sorted(set(self.label_ids)), phrase=phrase)


def plain_phrase(text: str) -> str:
    parts = words(text)
    if not 0 < len(parts) <= MOST_WORDS:
        raise InputError(f"Give a word, or a phrase of at most {MOST_WORDS} words.")
    return " ".join(parts)


def decide_on_words(
    home: Home, project_name: str, author_id: int, key: str, act: WordAct
) -> WordDecisionView:
    """Store a decision, unless its key is stored."""
    act = act.checked()
    with home.db.write() as session:
        project = find_project(session, project_name)
        decision = session.scalar(select(WordDecision).filter_by(project_id=project.id, key=key))
        if decision is None:
            _refuse_clashes(session, project, act)
            decision = WordDecision(
                project_id=project.id,
                key=key,
                author_id=author_id,
                kind=act.kind,
                label_ids=list(act.label_ids),
                phrase=act.phrase,
                undoes_id=act.undoes,
            )
            session.add(decision)
            session.flush()
        elif act != WordAct(decision.kind, decision.label_ids, decision.phrase, decision.undoes_id):
            raise ConflictError(
                f'The key "{key}" belongs to another decision. Give each its own key.'
            )
        return described(home, session, project, [decision])[0]


def list_word_decisions(home: Home, project_name: str) -> list[WordDecisionView]:
    """Those in force, oldest first."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        return described(home, session, project, standing(session, project))


def described(
    home: Home, session: Session, project: Project, decisions: Sequence[WordDecision]
) -> list[WordDecisionView]:
    seen = seen_by(home, current_round(session, project))
    succession = succession_of(session, project)
    authors = dict(session.execute(select(User.id, User.name)).all())
    return [
        WordDecisionView(
            id=decision.id,
            kind=decision.kind,
            label_ids=sorted(succession.todays(decision.label_ids)),
            phrase=decision.phrase,
            author=authors[decision.author_id],
            created_at=decision.created_at,
            learned=decision.id <= seen,
        )
        for decision in decisions
    ]


def _refuse_clashes(session: Session, project: Project, act: WordAct) -> None:
    decisions = standing(session, project)
    if act.undoes is not None:
        named = select(WordDecision).filter_by(project_id=project.id, id=act.undoes)
        target = session.scalar(named)
        if target is None:
            raise NotFoundError(f"The project has no decision {act.undoes} on words to undo.")
        if target.kind is WordDecisionKind.UNDO:
            raise InputError("An undo cannot be undone. Make the decision again instead.")
        if target not in decisions:
            raise ConflictError("That decision has already been undone.")
        return
    if unknown := set(act.label_ids) - {label.id for label in labels_of(session, project)}:
        raise InputError(f"The project has no label with the id {min(unknown)}.")
    choices = load_choices(session, project)
    before = [choices.get(label_id, Choices()) for label_id in act.label_ids]
    if all(one.after(act.kind, act.phrase) == one for one in before):
        raise ConflictError("That was already decided, perhaps in another tab.")
