"""The words that give a label, and decisions on them."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from capsight.api.dependencies import Offset, OpenHome, PathId, UserId, needs
from capsight.api.schemas import Body, Id, RequestKey
from capsight.core.words import Role
from capsight.db.tables.words import WordDecisionKind
from capsight.services.words import captions, deciding, panel, preview
from capsight.services.words.views import LabelWords, WordCaptions, WordDecisionView, WordPreview

LONGEST_PHRASE = 500

router = APIRouter(prefix="/projects/{project}")


class WordDecisionIn(Body):
    """One decision. Its kind says which other fields it has.

    - mute, add: `label_ids` and `phrase`
    - evidence_on, evidence_off: `label_ids`
    - undo: `undoes`
    """

    key: RequestKey
    """Chosen by the client, such as a UUID. A request that is sent again counts once."""
    kind: WordDecisionKind
    label_ids: Annotated[list[Id], Field(max_length=100_000)] | None = None
    phrase: Annotated[str, Field(max_length=LONGEST_PHRASE)] | None = None
    undoes: Id | None = None


@router.get("/words/{label_id}")
def get_label_words(home: OpenHome, project: str, label_id: PathId) -> LabelWords:
    """A label's precision and recall, its top words, and the decisions on them."""
    return panel.label_words(home, project, label_id)


@router.get("/words/{label_id}/captions")
def list_word_captions(
    home: OpenHome,
    project: str,
    label_id: PathId,
    word: Annotated[str, Query(max_length=LONGEST_PHRASE)],
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> WordCaptions:
    """The captions that hold a word or phrase. `offset` and `limit` count their images."""
    return captions.word_captions(home, project, label_id, word, offset, limit)


@router.get("/words/{label_id}/preview")
def preview_word_decision(
    home: OpenHome,
    project: str,
    label_id: PathId,
    kind: WordDecisionKind,
    phrase: Annotated[str | None, Query(max_length=LONGEST_PHRASE)] = None,
) -> WordPreview:
    """What a decision would change. Nothing is stored."""
    return preview.preview(home, project, label_id, kind, phrase)


@router.get("/word-decisions")
def list_word_decisions(home: OpenHome, project: str) -> list[WordDecisionView]:
    """Those in force, oldest first."""
    return deciding.list_word_decisions(home, project)


@router.post("/word-decisions", dependencies=[needs(Role.REVIEWER)])
def decide_on_words(
    home: OpenHome, author: UserId, project: str, decision: WordDecisionIn
) -> WordDecisionView:
    """409 if it is in force already."""
    act = deciding.WordAct(
        decision.kind, decision.label_ids or (), decision.phrase, decision.undoes
    )
    return deciding.decide_on_words(home, project, author, decision.key, act)
