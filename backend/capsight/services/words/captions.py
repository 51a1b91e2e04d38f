"""The captions that hold a word."""

import numpy as np

from capsight.core.boxes import Flags
from capsight.learning.extractor.corpus import Corpus, run_starts
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.table import FLOOR
from capsight.services.annotations import load_captions
from capsight.services.home import Home
from capsight.services.projects import find_project, labels_of
from capsight.services.words.current import find_subject
from capsight.services.words.deciding import plain_phrase
from capsight.services.words.log import Choices, load_choices
from capsight.services.words.stored import RoundWords
from capsight.services.words.suspects import phrases_around
from capsight.services.words.views import WordCaption, WordCaptions, WordImage

MOST_PHRASES = 4


def word_captions(
    home: Home, project_name: str, label_id: int, word: str, offset: int, limit: int
) -> WordCaptions:
    """A page of `limit` images. The labels are as the next round would read them."""
    word = plain_phrase(word)
    with home.db.read() as session:
        project = find_project(session, project_name)
        subject = find_subject(home, session, project, label_id)
        if subject is None:
            return WordCaptions(word=word, forms=[], captions=0, images=0, phrases=[], items=[])
        choices = load_choices(session, project)
        rules = choices.get(label_id, Choices()).rules
        rule = Rule(word, means=Rule(word, means=True) in rules)
        corpus, words, given = subject.extractor.corpus, subject.opened.words, subject.given(rules)
        holders = corpus.image_of[rule.captions(corpus)]
        holders = holders[subject.opened.shown[holders]]
        images = holders[run_starts(holders)]
        images = images[np.lexsort((subject.detected[images], ~given[images]))]

        shown = subject.cards(session, project, images[offset : offset + limit])
        texts = load_captions(session, project, [card.id for card in shown])
        labels = {label.id for label in labels_of(session, project)}

    listed = [(card.id, text) for card in shown for text in texts.get(card.id, ())]
    alone = Corpus.of(corpus.names, [[text] for _, text in listed], corpus.terms)
    gives = {id_: flags for id_, flags in _labels(words, alone, choices).items() if id_ in labels}
    items = {card.id: WordImage(card=card, captions=[]) for card in shown}
    for row in alone.image_of[rule.captions(alone)].tolist():
        image_id, text = listed[row]
        label_ids = [id_ for id_, flags in gives.items() if flags[row]]
        items[image_id].captions.append(WordCaption(text=text, label_ids=label_ids))
    places = corpus.find(word)
    single = places[:, 0] if places.shape[1] == 1 else places[:0, 0]
    return WordCaptions(
        word=word,
        forms=rule.forms,
        captions=len(holders),
        images=len(images),
        phrases=phrases_around(corpus, single, given, subject.detected, MOST_PHRASES),
        items=list(items.values()),
    )


def _labels(words: RoundWords, alone: Corpus, choices: dict[int, Choices]) -> dict[int, Flags]:
    """By label id, which of some single captions give it. Most labels need not be tried."""
    table = words.extractor.table
    rows = np.unique(alone.stream[alone.stream < table.lifts.shape[0]])
    possible = (table.lifts[rows] > -FLOOR).sum(axis=0)
    return {
        id_: table.read(alone, label, choices.get(id_, Choices()).rules) > 0
        for label, id_ in enumerate(words.label_ids)
        if possible[label] or choices.get(id_, Choices()).rules
    }
