"""The label panel (Chen et al., section 5.2.3): a label's scores, its words and its decisions."""

from collections.abc import Sequence

from capsight.db.tables import Round
from capsight.learning.extractor.contributions import contributions
from capsight.learning.extractor.corpus import run_starts
from capsight.learning.extractor.evidence import often_omitted
from capsight.learning.extractor.rules import Rule
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project, labels_of
from capsight.services.words.current import Subject, find_subject
from capsight.services.words.deciding import described
from capsight.services.words.log import Choices, load_choices, seen_by, standing
from capsight.services.words.suspects import LEAST_MISSED, phrases_around, suspicion
from capsight.services.words.views import CaptionScores, CloudWord, LabelWords, WordSource

MOST_WORDS = 20


def label_words(home: Home, project_name: str, label_id: int) -> LabelWords:
    with home.db.read() as session:
        project = find_project(session, project_name)
        subject = find_subject(home, session, project, label_id)
        round_ = current_round(session, project)
        then = load_choices(session, project, seen_by(home, round_)).get(label_id, Choices())
        decisions = described(home, session, project, standing(session, project))
        in_round = round_ is not None and label_id in round_.label_ids
        scores = _stored_scores(round_, {one.id: one.name for one in labels_of(session, project)})
        choices = load_choices(session, project)
    now = choices.get(label_id, Choices())
    if subject is None:
        source = WordSource.NO_CAPTIONS if in_round else WordSource.NEXT_ROUND
    else:
        source = WordSource.LEARNED if subject.extractor.learned else WordSource.NAMES
    omitted = [id_ for id_, one in scores.items() if often_omitted(one.recall)]
    return LabelWords(
        label_id=label_id,
        source=source,
        scores=scores.get(label_id),
        next_scores=subject.scores(now.rules) if subject and now.rules != then.rules else None,
        words=_kept_cloud(subject, now.rules) if subject else [],
        evidence=now.evidence,
        often_omitted=label_id in omitted,
        suggested_label_ids=[id_ for id_ in omitted if not choices.get(id_, Choices()).evidence],
        decisions=[one for one in decisions if label_id in one.label_ids],
    )


def _stored_scores(round_: Round | None, labels: dict[int, str]) -> dict[int, CaptionScores]:
    """By id. A round lists its scores in the order of its labels, under the names they had then."""
    if round_ is None or not (stored := round_.scores.get("extractor")):
        return {}
    listed = zip(round_.label_ids, stored["per_label"].values(), strict=True)
    return {id_: CaptionScores(**scores) for id_, scores in listed if id_ in labels}


def _kept_cloud(subject: Subject, rules: Sequence[Rule]) -> list[CloudWord]:
    kept = subject.opened.clouds.get(subject.label_id)
    basis = (rules, subject.member_ids)
    if kept is None or kept[0] != basis:
        kept = subject.opened.clouds[subject.label_id] = (basis, _cloud(subject, rules))
    return kept[1]


def _cloud(subject: Subject, rules: Sequence[Rule]) -> list[CloudWord]:
    """A suspect phrase is listed beside the word that it holds, and has its contribution."""
    corpus, given, detected = subject.extractor.corpus, subject.given(rules), subject.detected
    logits = subject.extractor.table.column(subject.label, len(corpus.terms))
    totals = int(given.sum()), int((given & detected).sum())

    def entry(rule: Rule, contribution: float, suspect: bool = False) -> CloudWord:
        holders = corpus.image_of[rule.captions(corpus)]
        holders = holders[subject.opened.shown[holders]]
        images = holders[run_starts(holders)]
        held, found = given[images].sum(), (given & detected)[images].sum()
        return CloudWord(
            word=rule.phrase,
            contribution=contribution,
            captions=len(holders),
            images=held,
            undetected=held - found,
            suspect=suspect or bool(suspicion(held, found, *totals)),
            gives=rule.means or suspect or logits[corpus.rows[rule.phrase]] > 0,
            added=rule.means,
        )

    cloud: dict[str, CloudWord] = {}
    for one in contributions(subject.extractor, subject.label, rules, MOST_WORDS + 5):
        if not one.rule and corpus.commonplace[row := corpus.rows[one.word]] and logits[row] <= 0:
            continue
        word = cloud.setdefault(one.word, entry(one.rule or Rule(one.word, False), one.amount))
        if word.undetected >= LEAST_MISSED and not word.suspect:
            places = corpus.find(one.word)[:, 0]
            for phrase in phrases_around(corpus, places, given, detected, 2):
                if phrase.suspect:
                    cloud[phrase.phrase] = entry(Rule(phrase.phrase, False), one.amount, True)
    words = [word for word in cloud.values() if word.captions]
    return sorted(words, key=lambda word: -word.contribution)[:MOST_WORDS]
