"""What readers are shown of a label's words. The API sends these as they are."""

from datetime import datetime
from enum import StrEnum

from capsight.db.tables.words import WordDecisionKind
from capsight.services.views import ImageCard, View


class WordDecisionView(View):
    id: int
    kind: WordDecisionKind
    label_ids: list[int]
    phrase: str | None
    author: str
    created_at: datetime
    learned: bool
    """The current round has seen it."""


class CaptionScores(View):
    """Of the labels that captions give, on gold images that the extractor was not fitted to."""

    images: int
    """The gold images that show the label."""
    precision: float | None
    """In percent; null means too few."""
    recall: float | None


class CloudWord(View):
    word: str
    contribution: float
    """From 0 to 1: how far noise on the word lowers its captions' chance of giving the label."""
    captions: int
    images: int
    """Those whose captions hold the word and give the label."""
    undetected: int
    """Those of `images` without a confident detection of the label."""
    suspect: bool
    """Far more of its images are undetected than of the label's others."""
    gives: bool
    """A caption of this word alone would give the label."""
    added: bool


class WordSource(StrEnum):
    LEARNED = "learned"
    NAMES = "names"
    """Captions give the label only by its name."""
    NO_CAPTIONS = "no_captions"
    NEXT_ROUND = "next_round"
    """There is no round yet, or the label is newer than it."""


class LabelWords(View):
    label_id: int
    source: WordSource
    scores: CaptionScores | None
    """The current round's."""
    next_scores: CaptionScores | None
    """With the decisions that it has not learned, if there are any and they can be scored."""
    words: list[CloudWord]
    """With every decision applied, the largest contribution first."""
    evidence: bool
    often_omitted: bool
    """Its recall is low, so image evidence is suggested."""
    suggested_label_ids: list[int]
    """The project's labels that captions often omit, and whose evidence is off."""
    decisions: list[WordDecisionView]
    """This label's that are in force, oldest first."""


class WordCaption(View):
    text: str
    label_ids: list[int]
    """The labels that this caption gives by itself."""


class WordImage(View):
    card: ImageCard
    captions: list[WordCaption]
    """Those that hold the word."""


class WordPhrase(View):
    phrase: str
    images: int
    undetected: int
    suspect: bool


class WordCaptions(View):
    word: str
    forms: list[str]
    """The spellings that count as the word."""
    captions: int
    images: int
    phrases: list[WordPhrase]
    """Pairs of words that it stands in, among the images that it gives the label."""
    items: list[WordImage]
    """Images that are given the label and lack its detection come first."""


class WordPreview(View):
    """What one more decision would change, with the current round's detections."""

    phrase: str | None
    decided: bool
    """It is in force already."""
    captions: int
    """Those that hold the phrase."""
    gained: int
    """Images that would get the label."""
    lost: int
    mismatches_come: int
    mismatches_go: int
    before: CaptionScores | None
    """Null for image evidence, and for a round that kept no tables to cross-validate with."""
    after: CaptionScores | None
    examples: list[ImageCard]
    """Some of the images that change."""
