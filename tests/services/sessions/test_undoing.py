import pytest
from sqlalchemy import func, insert, select

from capsight.core.errors import ConflictError, NotFoundError
from capsight.db.tables import Decision, Veto
from capsight.db.tables.base import now
from capsight.db.tables.words import WordDecisionKind
from capsight.services.annotations import in_force
from capsight.services.asking.vetoes import set_veto
from capsight.services.sessions import disputes, scope, undoing, verdicts
from capsight.services.sessions.restoring import restore_all
from capsight.services.sessions.scope import Scope, preview_undo
from capsight.services.words.deciding import WordAct, decide_on_words, list_word_decisions
from tests.browser.screen import stored
from tests.seeding import LEFT, MIDDLE, RIGHT
from tests.teamwork import Crew

BALL, KITE, CRATE = ("ball", LEFT), ("kite", MIDDLE), ("crate", RIGHT)
MOVED = ("ball", (60.0, 260.0, 220.0, 420.0))


@pytest.fixture
def crew(home):
    return Crew(home)


def undo(crew, key="once", **narrowed):
    covered = Scope(crew.ids["first"], **narrowed)
    return undoing.undo_all(*crew.place, crew.ids["reviewer"], key, covered)


def restore(crew, undone):
    return restore_all(*crew.place, crew.ids["lead"], undone.id)


@pytest.mark.both_stores
def test_all_is_undone_but_what_colleagues_built_on_and_can_be_put_back(crew):
    first = crew.ids["first"]
    crew.decide(None, "first", "both", "add", after=BALL)
    crew.decide(None, "second", "both", "adjust", before=BALL, after=MOVED)
    kite, _ = crew.decide(None, "first", "both", "confirm", after=KITE)
    crew.decide(None, "first", "faint", "confirm", after=CRATE)
    crew.decide(None, "second", "faint", "complete")
    crew.decide(None, "first", "gold", "adjust", before=BALL, after=MOVED)
    crew.decide(None, "first", "gold", "reject", before=MOVED)
    crew.decide(None, "first", "agreed", "absent", "ball")
    mute = WordAct(WordDecisionKind.MUTE, [crew.toys.labels["ball"]], "lawn")
    decide_on_words(*crew.place, first, "word", mute)
    set_veto(*crew.place, first, kite, None, vetoed=True)

    preview = preview_undo(*crew.place, Scope(first))
    assert (preview.decisions, preview.images, preview.built_on) == (4, 3, 2)
    undone = undo(crew)
    assert (undone.undone, undone.kept) == (4, 2)
    assert (
        (preview.word_decisions, preview.vetoes) == (undone.word_decisions, undone.vetoes) == (1, 1)
    )
    images = ("both", "faint", "gold")
    assert [crew.boxes(image) for image in images] == [{MOVED}, {CRATE}, {BALL, CRATE}]
    assert list_word_decisions(*crew.place) == []
    undos = [one.author_id for one in stored(crew.home) if one.kind == "undo"]
    assert undos == [crew.ids["reviewer"]] * 4

    crew.decide(None, "first", "two-kites", "confirm", after=KITE)
    assert undo(crew) == undone
    assert crew.boxes("two-kites") == {KITE}
    with pytest.raises(ConflictError, match="another undo"):
        undo(crew, since=now())

    crew.decide(None, "second", "agreed", "confirm", after=BALL)
    assert restore(crew, undone).restored == restore(crew, undone).restored == 3
    assert [crew.boxes(image) for image in images] == [{MOVED, KITE}, {CRATE}, {CRATE}]
    assert crew.boxes("agreed") == {BALL}
    assert [(one.phrase, one.author) for one in list_word_decisions(*crew.place)] == [
        ("lawn", "first")
    ]
    again = crew.image("both").decisions[-1]
    with crew.home.db.read() as session:
        assert (again.author, session.scalars(select(Veto.decision_id)).all()) == (
            "first",
            [again.id],
        )


def test_an_undo_can_keep_to_a_session_or_a_time(crew):
    work = crew.make("both")
    crew.deal(work, "first")
    crew.decide(None, "first", "faint", "confirm", after=CRATE)
    crew.decide(work, "first", "both", "confirm", after=KITE)
    since = now()
    crew.decide(None, "first", "agreed", "confirm", after=BALL)
    images = ("faint", "both", "agreed")
    restore(crew, undo(crew, "a", session_id=work))
    assert undo(crew, "b", session_id=work).undone == 1
    assert [len(crew.boxes(image)) for image in images] == [1, 0, 1]
    assert undo(crew, "c", since=since).undone == 1
    assert [len(crew.boxes(image)) for image in images] == [1, 0, 0]
    with pytest.raises(NotFoundError, match="Nobody"):
        preview_undo(*crew.place, Scope(999))


def test_work_that_a_colleague_matched_stays_and_a_lone_blind_answer_is_held_back(crew):
    work = crew.make("both", "faint", overlap=1)
    for person, images in (("first", ["both", "faint"]), ("second", ["both"])):
        crew.deal(work, person)
        for image in images:
            crew.decide(work, person, image, "add", after=BALL)
            crew.finish(work, person, image)
    preview = preview_undo(*crew.place, Scope(crew.ids["first"]))
    assert (preview.decisions, preview.vouched, preview.answers) == (0, 1, 1)
    undo(crew)
    verdicts.close_session(*crew.place, work)
    assert (crew.boxes("both"), crew.boxes("faint")) == ({BALL}, set())
    assert [one.reason for one in disputes.list_disputes(*crew.place, work, 5).items] == ["doubted"]


@pytest.mark.both_stores
def test_a_long_undo_lets_others_save_and_goes_on_where_it_was_cut_short(home, monkeypatch):
    crew = Crew(home, extra=15)
    row = {"project_id": crew.toys.id, "author_id": crew.ids["first"], "kind": "PRESENT"}
    rows = [
        row | {"key": f"{name}-{n}", "image_id": image_id, "label_ids": [crew.toys.labels["ball"]]}
        for name, image_id in crew.toys.images.items()
        for n in range(50)
    ]
    with home.db.write() as session:
        session.connection().execute(insert(Decision), rows)

    def standing():
        with home.db.read() as session:
            own = select(func.count()).where(Decision.author_id == crew.ids["first"], in_force())
            return session.scalar(own)

    def save_then_die(seconds):
        crew.decide(None, "second", "both", "add", after=CRATE)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr("capsight.services.sessions.turns.time.sleep", save_then_die)
        undo(crew)
    assert standing() == len(rows) - scope.DECISIONS_A_TURN
    assert undoing.list_mass_undos(*crew.place)[0].finished_at is None
    finished = undo(crew)
    assert (finished.undone, standing()) == (len(rows), 0)
    assert restore(crew, finished).restored == standing() == len(rows)
