"""What a decision on a word or on image evidence would change, before it is made."""

import numpy as np
from sqlalchemy.orm import Session

from capsight.core.boxes import Flags, Ints
from capsight.core.errors import ConflictError
from capsight.core.settling import is_settled
from capsight.core.words import CONFIDENT
from capsight.db.tables import Project
from capsight.db.tables.words import WordDecisionKind
from capsight.learning.extractor.evidence import evidenced, room, under_ceilings
from capsight.learning.extractor.rules import Rule
from capsight.services.home import Home
from capsight.services.ledger import tally_of
from capsight.services.projects import find_project
from capsight.services.words.current import Subject, find_subject
from capsight.services.words.deciding import WordAct
from capsight.services.words.log import Choices, load_choices
from capsight.services.words.views import WordPreview

EXAMPLES = 8


def preview(
    home: Home, project_name: str, label_id: int, kind: WordDecisionKind, phrase: str | None
) -> WordPreview:
    act = WordAct(kind, [label_id], phrase).checked()
    with home.db.read() as session:
        project = find_project(session, project_name)
        subject = find_subject(home, session, project, label_id)
        if subject is None:
            raise ConflictError("No round has read captions for this label yet. Update first.")
        before = load_choices(session, project).get(label_id, Choices())
        after = before.after(act.kind, act.phrase)
        given = _given(subject, after)
        changed = np.flatnonzero(given != _given(subject, before))
        agrees = (given == subject.detected)[
            changed[_unsettled(session, project, subject, changed)]
        ]
        spread = changed[np.linspace(0, len(changed) - 1, min(EXAMPLES, len(changed))).astype(int)]
        examples = subject.cards(session, project, spread)
    corpus, holders = subject.extractor.corpus, np.empty(0, np.int64)
    if act.phrase:
        holders = corpus.image_of[Rule(act.phrase, kind is WordDecisionKind.ADD).captions(corpus)]
    return WordPreview(
        phrase=act.phrase,
        decided=after == before,
        captions=subject.opened.shown[holders].sum(),
        gained=given[changed].sum(),
        lost=(~given[changed]).sum(),
        mismatches_come=(~agrees).sum(),
        mismatches_go=agrees.sum(),
        before=subject.scores(before.rules) if act.phrase else None,
        after=subject.scores(after.rules) if act.phrase else None,
        examples=examples,
    )


def _given(subject: Subject, choices: Choices) -> Flags:
    words, extractor = subject.opened.words, subject.extractor
    logits = subject.logits(choices.rules)
    given = logits > 0
    if choices.evidence:
        ceilings = words.ceilings.best(subject.label_id, words.image_ids)
        chances = words.combination.chances(under_ceilings(subject.confidences, ceilings), logits)
        share = room(extractor, subject.label, choices.rules)
        given[evidenced(chances, logits, ~_complete(subject), share)] = True
    return given & subject.opened.shown


def _complete(subject: Subject) -> Flags:
    """The images that were complete for the label when the round began."""
    gold, complete = subject.extractor.gold, np.zeros(len(subject.opened.shown), bool)
    complete[gold.images] = gold.known[:, subject.label]
    return complete


def _unsettled(session: Session, project: Project, subject: Subject, images: Ints) -> Flags:
    """Whether a disagreement on the label would count as a mismatch in each of these images."""
    ids, vectors = subject.opened.words.image_ids[images], subject.vectors
    settled = _complete(subject)[images]
    tally = tally_of(session, project)
    for place in np.flatnonzero(np.isin(ids, tally.images)).tolist():
        own = tally.said[int(ids[place])]
        settled[place] = is_settled(own, subject.label_id, ())
        if not settled[place]:
            found = vectors.found[vectors.found_in(ids[place])]
            wanted = (found.labels == subject.label_id) & (found.scores >= CONFIDENT)
            settled[place] = is_settled(own, subject.label_id, found.boxes[wanted].tolist())
    return ~settled
