"""What an update takes over, what decisions spread to, the guard and the tuning."""

import uuid
from collections import Counter

import pytest
from sqlalchemy import select

from capsight.core.annotations import Act, DecisionKind, LabelledBox
from capsight.core.errors import InputError
from capsight.core.words import JobKind, JobState
from capsight.db.tables import Project, User
from capsight.learning import detection, phases, tuning
from capsight.learning.settings import Settings
from capsight.services import jobs
from capsight.services.asking import propagating
from capsight.services.asking.questions import questions
from capsight.services.asking.reach import reach
from capsight.services.asking.vetoes import set_veto
from capsight.services.decisions import Submission, decide
from capsight.services.history.listing import list_history
from capsight.services.history.next_settings import change_settings, next_settings
from capsight.services.history.tunings import last_tuning
from capsight.services.overview import ProjectWatch
from capsight.services.rounds import inheriting
from capsight.services.rounds.preparing import prepare
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.training import train
from capsight.services.tuning import tune_settings
from capsight_workers.training import run_job

BRIEF = {"effort": 0.05}


@pytest.fixture
def author(trained_home):
    with trained_home.db.write() as session:
        session.add(user := User(name="reviewer"))
    return user.id


def answer(home, author, question, kind, label=None):
    shown = LabelledBox(question.detection.label_id, question.detection.box)
    act = {
        "confirm": Act(DecisionKind.CONFIRM, after=shown),
        "relabel": Act(DecisionKind.RELABEL, shown, LabelledBox(label, shown.box)),
    }[kind]
    return decide(home, "shapes", author, Submission(uuid.uuid4().hex, question.image.id, act))[0]


def lesson_of(home, **changes):
    snapshot = take_snapshot(home, "shapes")
    settings = Settings.checked({**snapshot.project.settings, **changes})
    return prepare(home, snapshot, settings, lambda *_: None).lesson


def test_an_image_stays_recent_for_some_updates_and_then_is_only_replayed(
    trained_home, author, monkeypatch
):
    monkeypatch.setattr(inheriting, "_RECENT_UPDATES", 1)
    home = trained_home
    answer(home, author, questions(home, "shapes", None, 0, 1).items[0], "confirm")
    flags = []
    for update in range(3):
        if update:
            train(home, "shapes", {"effort": 0.01})
        [decided] = [one for one in lesson_of(home).examples if one.reviewed and not one.gold]
        flags.append((decided.changed, decided.recent))
    assert flags == [(True, True), (False, True), (False, False)]


def test_a_large_label_is_parted_and_one_decisions_reach_equals_its_share_of_all(
    trained_home, author, monkeypatch
):
    home = trained_home
    monkeypatch.setattr(propagating, "DETECTIONS_A_PART", 20)
    asked = questions(home, "shapes", None, 0, 6).items
    decisions = [answer(home, author, one, "confirm") for one in asked]
    parted = reach(home, "shapes", [], None, 0, 200).items
    assert parted
    for decision in decisions:
        own = [one for one in parted if one.decision_id == decision]
        assert reach(home, "shapes", [decision], None, 0, 200).items == own
    monkeypatch.undo()
    assert reach(home, "shapes", [], None, 0, 200).items != parted


def test_an_answer_leaves_the_queue_spreads_and_can_be_vetoed(trained_home, author):
    home = trained_home
    page = questions(home, "shapes", None, 0, 200)
    assert len({one.image.id for one in page.items}) == page.total > 10
    assert not any(one.image.gold or one.image.name.startswith("test") for one in page.items)
    assert not any(example.changed for example in lesson_of(home).examples)

    asked = page.items[0]
    decision = answer(home, author, asked, "confirm")
    left = questions(home, "shapes", asked.detection.label_id, 0, 200).items
    assert asked.image.id not in {one.image.id for one in left}

    reached = reach(home, "shapes", [decision], None, 0, 200).items
    assert len(reached) > 1
    assert {one.verdict for one in reached} == {asked.detection.label_id}

    def taught(**changes):
        return sorted(w for e in lesson_of(home, **changes).examples for w in e.silver.scores)

    assert taught() == pytest.approx(sorted(one.weight for one in reached))
    assert taught(propagate=False) == []
    target = (reached[0].image.id, reached[0].crop.box)
    for _ in range(2):
        set_veto(home, "shapes", author, decision, target, vetoed=True)
    again = reach(home, "shapes", [decision], None, 0, 200).items
    assert [one.vetoed for one in again] == [True] + [False] * (len(reached) - 1)
    assert len(taught()) == len(reached) - 1
    set_veto(home, "shapes", author, decision, target, vetoed=False)
    assert len(taught()) == len(reached)
    set_veto(home, "shapes", author, decision, None, vetoed=True)
    assert (taught(), reach(home, "shapes", [], None, 0, 1).stopped) == ([], [decision])


def test_an_update_sees_each_image_once_and_leaves_later_work_to_the_next(
    trained_home, author, monkeypatch
):
    home, seen, detect_batch = trained_home, Counter(), detection.detect_batch
    first, second = questions(home, "shapes", None, 0, 2).items
    learned = answer(home, author, first, "confirm")

    def counted(head, tokens):
        seen["images"] += len(tokens)
        return detect_batch(head, tokens)

    def meanwhile(stage, done, total):
        if stage == "Updating the detector" and done == 1:
            answer(home, author, second, "confirm")
            change_settings(home, "shapes", {"alpha1": 0.7})

    monkeypatch.setattr(detection, "detect_batch", counted)
    made = train(home, "shapes", BRIEF, progress=meanwhile)
    images = made.report["images"]
    assert seen["images"] <= sum(images.values()) + 3 * images["validation"]
    assert (made.report["scored_crops"], made.last_decision_id) == (0, learned)
    assert made.report["propagated_boxes"] > 0
    assert made.report["update"]["curve"]["steps"][-1] == made.report["update"]["steps"]
    assert ProjectWatch(home, "shapes").summary().unlearned_decisions == 1
    assert next_settings(home, "shapes").alpha1.value == 0.7


def test_each_update_draws_its_own_batches(trained_home, monkeypatch):
    seeds, fit = [], phases.fit
    monkeypatch.setattr(phases, "fit", lambda *given: seeds.append(given[3].seed) or fit(*given))
    for _ in range(2):
        train(trained_home, "shapes", {"effort": 0.01})
    assert len({0, *seeds}) == 3


def test_a_clearly_worse_update_is_held_back(trained_home, monkeypatch):
    monkeypatch.setattr(phases, "LEAST_VALIDATION_BOXES", 1)
    fit = phases.fit

    def ruinous(head, *rest):
        losses = fit(head, *rest)
        head.classifier.weight.data.neg_()
        return losses

    assert train(trained_home, "shapes", BRIEF).report["held_back"] is None
    monkeypatch.setattr(phases, "fit", ruinous)
    made = train(trained_home, "shapes", {"alpha1": 50})
    assert "round 2 stays current" in made.report["held_back"]
    assert [bool(one.held_back) for one in list_history(trained_home, "shapes")] == [0, 0, 1]
    with trained_home.db.read() as session:
        project = session.scalar(select(Project))
        assert (project.current_round, "alpha1" in project.settings) == (2, False)


def test_tuning_takes_a_clear_winner_and_no_other(trained_home, monkeypatch):
    with pytest.raises(InputError, match="at least 10 boxes in the validation share"):
        tune_settings(trained_home, "shapes")
    monkeypatch.setattr(phases, "LEAST_VALIDATION_BOXES", 1)
    monkeypatch.setattr(tuning, "MOST_STEPS", 1)
    learn = tuning.learn

    def only_one_alpha_works(lesson, *rest):
        learned = learn(lesson, *rest)
        if lesson.settings.alpha1 != 0.3:
            learned.detector.head.classifier.weight.data.neg_()
        return learned

    monkeypatch.setattr(tuning, "learn", only_one_alpha_works)
    job = jobs.start_job(trained_home, "shapes", JobKind.TUNE)
    run_job(trained_home, jobs.claim(trained_home, "test"))
    assert jobs.get_job(trained_home, "shapes", job.id).state is JobState.DONE
    curves = {curve.setting: curve for curve in last_tuning(trained_home, "shapes").curves}
    assert [point.value for point in curves["alpha1"].points] == [0, 0.1, 0.3, 1]
    assert [curve.chosen for curve in curves.values()] == [0.3, 0.5, 0.5]
    assert next_settings(trained_home, "shapes").alpha1.value == 0.3
