"""What rounds make of decisions on words and image evidence."""

import pytest
from sqlalchemy import select, update

from capsight.core.detections import Detections
from capsight.core.progress import silent
from capsight.core.words import Share
from capsight.db import tables
from capsight.db.tables.words import WordDecisionKind as Kind
from capsight.learning.extractor import selection
from capsight.learning.extractor.evidence import Combination
from capsight.learning.extractor.rules import Rule
from capsight.learning.settings import Settings
from capsight.services.access import invite_owner
from capsight.services.rounds import captions
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.words.deciding import WordAct, decide_on_words
from capsight.services.words.log import Choices, load_choices
from capsight.services.words.panel import label_words
from tests.seeding_words import CUP, seed_words


@pytest.fixture
def world(home):
    return seed_words(home)


@pytest.fixture
def decide(home, world):
    invite_owner(home)
    with home.db.read() as session:
        author = session.scalar(select(tables.User.id))

    def decide(kind, label, phrase=None):
        act = WordAct(kind, [world.labels[label]], phrase)
        return decide_on_words(home, world.name, author, f"{kind}{label}{phrase}", act)

    return decide


@pytest.fixture
def read(home, world, monkeypatch):
    """Reads as a round would, given the cup's confidences, and saves it as the current round's."""
    monkeypatch.setattr(selection, "LEAST_EXAMPLES", 100)  # So it matches names.

    def read(cups=None):
        snapshot = take_snapshot(home, world.name)
        shares = [Share.TRAIN if i.image.id in world.images else Share.TEST for i in snapshot.items]
        found = cups and {
            item: Detections.of([(0, 0, 1, 1)], [1], cups[item.image.id])
            for item in snapshot.items
            if item.image.id in cups
        }
        reading = captions.read_captions(home, snapshot, shares, Settings(), found, silent)
        captions.save_reading(home.path / snapshot.current.folder, reading)
        return reading

    return read


def given(reading, label):
    return {item.image.id: own[label] for item, own in reading.extracted.items() if label in own}


def test_rounds_obey_the_log_and_fit_again_only_after_a_change(
    home, world, decide, read, monkeypatch
):
    fits, fit = [], captions.fit_extractor
    monkeypatch.setattr(captions, "fit_extractor", lambda *given: fits.append(1) or fit(*given))
    assert given(read(), 0).keys() >= {*world.groups["hot dog"]}

    decide(Kind.MUTE, "dog", "hot dog")
    last = decide(Kind.ADD, "dog", "good boy")
    reading = read()
    assert (len(fits), reading.last_decision_id) == (1, last.id)
    assert given(reading, 0).keys() == {*world.groups["dog"], *world.groups["good boy"]}
    assert given(reading, 0)[world.groups["good boy"][0]].term == "good boys"
    scores = reading.scores.per_label["dog"]
    assert (scores.precision, scores.recall) == (100, 100)

    with home.db.write() as session:
        session.execute(update(tables.Label).filter_by(name="dog").values(name="plate"))
    assert given(read(), 0).keys() >= {*world.groups["good boy"]}
    assert len(fits) == 2


def test_evidence_gives_labels_that_cannot_confirm_themselves(home, world, decide, read):
    gold_dog, (sure, faint, *others) = world.groups["dog"][0], world.groups["dog"][4:]
    cups = {gold_dog: 0.9, sure: 0.6, faint: 0.1}
    assert not given(read(cups), 1).keys() & cups.keys()
    decide(Kind.EVIDENCE_ON, CUP)
    assert not given(read(), 1).keys() & cups.keys()
    first = given(read(cups), 1)
    assert (first.keys() & cups.keys(), first[sure].term) == ({sure}, "")

    taught = given(read(dict.fromkeys(world.images, 0.99) | {sure: 0.55}), 1)
    evidenced = [image for image, one in taught.items() if not one.term]
    assert 0 < len(evidenced) < 0.6 * 19  # At most a third of the gold images omit it.
    assert given(read({sure: 0.99}), 1)[sure] == first[sure]
    assert given(read({others[0]: 0.1}), 1).keys().isdisjoint([sure, others[0]])


def test_the_combination_is_fitted_only_to_images_that_the_detector_never_saw(home, world, read):
    wrong = dict.fromkeys(world.groups["dog"][:4], 0.95)
    assert read(wrong).words.combination == Combination()
    with home.db.write() as session:
        held = update(tables.RoundImage).where(tables.RoundImage.image_id.in_(wrong))
        session.execute(held.values(share=Share.VALIDATION))
    assert read(wrong).words.combination.weights[0] < Combination().weights[0] - 0.1


def test_a_merged_label_leaves_its_name_and_words_but_mutes_no_heir(home, world, decide):
    dog, cup = world.labels.values()
    decide(Kind.MUTE, CUP, "dogs")
    decide(Kind.MUTE, CUP, "cupcake")
    decide(Kind.EVIDENCE_ON, CUP)
    with home.db.write() as session:
        session.add(
            tables.RetiredLabel(project_id=world.id, label_id=cup, into_id=dog, last_decision_id=0)
        )
    with home.db.read() as session:
        choices = load_choices(session, session.get(tables.Project, world.id))
    assert choices == {dog: Choices((Rule("b cup b", True), Rule("cupcake", False)), True)}
    assert len(label_words(home, world.name, dog).decisions) == 3
