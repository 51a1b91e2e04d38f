import PIL.Image
import pytest

from capsight.core.errors import ConflictError, NotFoundError
from capsight.db.tables import AnnotationFile, Label
from capsight.db.tables.sessions import SessionTask
from capsight.services.importing import import_paths, remove_paths
from capsight.services.labels import editing
from capsight.services.projects import find_project, images_of
from capsight.services.sessions import dealing, disputes, verdicts
from tests.browser.screen import stored
from tests.seeding import LEFT, MIDDLE, RIGHT
from tests.teamwork import Crew

BALL, NEARLY = ("ball", LEFT), ("ball", (44.0, 254.0, 204.0, 414.0))
KITE = ("kite", MIDDLE)


@pytest.fixture
def crew(home):
    return Crew(home)


@pytest.fixture
def work(crew):
    """A session of both.jpg, which two people hold."""
    made = crew.make("both", overlap=1)
    assert [crew.deal(made, name) for name in ("first", "second", "third")] == [["both"]] * 2 + [[]]
    return made


def finish(crew, work, *people):
    for person in people or ("first", "second"):
        crew.finish(work, person, "both")


def dispute(crew, work):
    return disputes.dispute(*crew.place, work, crew.toys.images["both"])


def settle(crew, work, person, reviewer="reviewer", version=None):
    version = dispute(crew, work).version if version is None else version
    place = (*crew.place, work, crew.toys.images["both"])
    return disputes.settle(*place, crew.ids[reviewer], crew.ids.get(person), version)


@pytest.mark.both_stores
def test_answers_are_blind_and_enter_the_log_once_if_they_agree(crew, work):
    before = crew.image("both")
    number, seen = crew.decide(work, "first", "both", "add", after=BALL, key="one")
    assert crew.decide(work, "first", "both", "add", after=BALL, key="one")[0] == number
    assert [one.settled for one in seen.mismatches] == [False, True]
    with pytest.raises(ConflictError, match="another decision"):
        crew.decide(work, "second", "both", "add", after=BALL, key="one")
    with pytest.raises(NotFoundError):
        crew.decide(work, "second", "both", "undo", undoes=number)
    slip, seen = crew.decide(work, "first", "both", "confirm", after=KITE)
    assert seen.detections == []
    with pytest.raises(ConflictError):
        crew.decide(work, "first", "both", "absent", "kite")
    assert crew.decide(work, "first", "both", "undo", undoes=slip)[1].detections
    crew.decide(work, "first", "both", "complete")
    finish(crew, work, "first", "first")
    assert crew.image("both", work, "second") == crew.image("both", work, "reviewer") == before
    assert stored(crew.home) == []
    with pytest.raises(NotFoundError, match="hidden"):
        dispute(crew, work)

    crew.decide(work, "second", "both", "add", after=NEARLY)
    crew.decide(work, "second", "both", "reject", before=KITE)
    last, _ = crew.decide(work, "second", "both", "complete")
    finish(crew, work, "second", "second")
    logged = [(one.kind, one.author) for one in crew.image("both").decisions]
    assert logged == [("add", "second"), ("reject", "second"), ("complete", "second")]
    assert crew.boxes("both", work, "first") == {NEARLY}
    assert (crew.session(work).done, crew.session(work).agreed) == (1, 1)

    # Requests that were on their way still mean what they meant.
    assert crew.decide(work, "first", "both", "add", after=BALL, key="one")[0] == number
    assert not crew.decide(work, "second", "both", "undo", undoes=last)[1].gold
    with pytest.raises(ConflictError, match="colleague's is in the log"):
        crew.decide(work, "first", "both", "undo", undoes=number)
    assert len(stored(crew.home)) == 4


@pytest.mark.both_stores
def test_a_reviewer_takes_one_of_two_answers_that_differ(crew, work):
    for person in ("first", "second"):
        crew.decide(work, person, "both", "add", after=BALL)
    crew.decide(work, "first", "both", "confirm", after=KITE)
    finish(crew, work)
    [listed] = disputes.list_disputes(*crew.place, None, 10).items
    assert (listed.reason, listed.people) == ("different", ["first", "second"])
    shown = dispute(crew, work)
    assert [[one.about.box for one in each.contested] for each in shown.answers] == [[MIDDLE], []]
    assert crew.boxes("both", work, "second") == {BALL}

    crew.decide(work, "second", "both", "absent", "kite")
    with pytest.raises(ConflictError, match="has changed"):
        settle(crew, work, "first", version=shown.version)
    assert settle(crew, work, "first").entered == settle(crew, work, "first").entered == 2
    with pytest.raises(ConflictError, match="reviewer has already"):
        settle(crew, work, "second", reviewer="lead")
    assert crew.boxes("both") == {BALL, KITE}
    assert [one.author_id for one in stored(crew.home)] == [crew.ids["first"]] * 2
    after = dispute(crew, work)
    assert (after.settled_by, after.taken_from, len(after.answers)) == ("reviewer", "first", 2)
    assert (crew.session(work).done, crew.session(work).disputed) == (1, 0)


def test_an_edit_outside_the_session_is_neither_seen_nor_overwritten(crew, work):
    crew.decide(work, "first", "both", "add", after=BALL)
    crew.decide(None, "lead", "both", "add", after=("ball", (60.0, 270.0, 220.0, 430.0)))
    assert crew.boxes("both", work, "second") == set()
    crew.decide(work, "second", "both", "add", after=BALL)
    for person in ("first", "second"):
        crew.decide(work, person, "both", "confirm", after=KITE)
    finish(crew, work)
    assert dispute(crew, work).reason == "changed"
    taken = settle(crew, work, "first")
    assert (taken.entered, taken.left_out) == (1, 1)
    assert sorted(label for label, _ in crew.boxes("both")) == ["ball", "kite"]


@pytest.mark.both_stores
def test_an_answer_enters_the_log_whole_or_not_at_all(crew, work):
    for person in ("first", "second"):
        crew.decide(work, person, "both", "add", after=BALL)
        crew.decide(work, person, "both", "complete")
    finish(crew, work, "first")
    editing.add_labels(*crew.place, ["hoop"])
    finish(crew, work, "second")
    assert stored(crew.home) == []
    assert dispute(crew, work).reason == "changed"
    assert settle(crew, work, "second").left_out == 1


@pytest.mark.parametrize(("late", "disputed"), [(NEARLY, 0), (("crate", RIGHT), 1)])
def test_work_left_unfinished_goes_to_a_reviewer_unless_it_adds_nothing(crew, work, late, disputed):
    crew.decide(work, "second", "both", "add", after=BALL)
    finish(crew, work, "second")
    crew.wait(minutes=11)
    assert crew.deal(work, "third") == ["both"]
    crew.decide(work, "first", "both", "add", after=late)
    crew.decide(work, "third", "both", "add", after=BALL)
    finish(crew, work, "third")
    assert (crew.session(work).disputed, crew.session(work).agreed) == (disputed, 1 - disputed)


def test_answers_wait_for_somebody_who_is_still_at_work(crew, work):
    finish(crew, work, "second")
    crew.wait(minutes=11)
    crew.deal(work, "third")
    crew.decide(work, "third", "both", "add", after=BALL)
    finish(crew, work, "first")
    with pytest.raises(NotFoundError):
        dispute(crew, work)
    dealing.leave(*crew.place, work, crew.ids["third"])
    assert [one.finished for one in dispute(crew, work).answers].count(False) == 1


def test_closing_discards_nothing(crew):
    images = ["both", "faint", "agreed", "two-kites", "gold"]
    work = crew.make(*images, overlap=1)
    crew.deal(work, "first")
    crew.decide(work, "first", "both", "add", after=BALL)
    crew.decide(work, "first", "faint", "absent", "crate")
    for image in ("faint", "gold", "two-kites"):
        crew.finish(work, "first", image)
    closed = verdicts.close_session(*crew.place, work)
    assert (closed.done, closed.agreed, closed.disputed) == (3, 0, 1)
    assert crew.image("faint").absent == [crew.toys.labels["crate"]]
    assert dispute(crew, work).reason == "unfinished"
    assert crew.deal(work, "first") == crew.deal(work, "second") == []

    crew.decide(work, "first", "agreed", "confirm", after=BALL)
    assert crew.session(work).disputed == 2
    assert settle(crew, work, None).entered == 0
    assert crew.boxes("both") == set()


@pytest.mark.both_stores
def test_agreement_is_the_share_of_claims_that_both_made(home):
    crew = Crew(home, extra=10)
    images = [f"scene-{number:03}" for number in range(10)]
    work = crew.make(*images, overlap=1)
    corner, edge = ("crate", (0.0, 0.0, 30.0, 30.0)), ("crate", (600.0, 0.0, 630.0, 30.0))
    for person in ("first", "second"):
        for image in crew.deal(work, person):
            assert crew.person(person).agreement is None
            crew.decide(work, person, image, "add", after=corner)
            if person == "first" and image in images[:5]:
                crew.decide(work, person, image, "add", after=edge)
            crew.finish(work, person, image)
    assert crew.person("first").agreement == crew.person("second", work).agreement == 20 / 25
    assert (crew.person("first").compared, crew.person("third").agreement) == (10, None)


def test_answers_follow_a_merge_of_labels(crew, work):
    crew.decide(work, "first", "both", "add", after=("crate", LEFT))
    editing.merge_labels(*crew.place, "crate", "ball", synonyms=True)
    assert crew.boxes("both", work, "first") == {BALL}
    settled = [[one.settled for one in crew.image("both", work, n).mismatches] for n in crew.tokens]
    assert settled[:2] == [[False, True], [False, False]]
    crew.decide(work, "second", "both", "add", after=NEARLY)
    finish(crew, work)
    assert (crew.session(work).agreed, crew.boxes("both")) == (1, {BALL})


def test_an_image_with_blind_answers_cannot_be_removed(crew, work):
    crew.decide(work, "first", "both", "add", after=BALL)
    with crew.home.db.read() as session:
        files = images_of(session, find_project(session, crew.place[1]))
    [path] = [path for _, path in files if path.stem == "both"]
    with pytest.raises(ConflictError, match="decisions are never dropped"):
        remove_paths(*crew.place, [path])


def test_removing_a_file_keeps_the_labels_that_sessions_need(crew, work, tmp_path):
    file = tmp_path / "more.json"
    with crew.home.db.write() as session:
        own = {"project_id": crew.toys.id}
        more = [Label(**own, name=name) for name in ("boxed", "absent", "checked", "spare")]
        session.add_all(more)
        session.flush()
        ids = {label.name: label.id for label in more}
        session.add(AnnotationFile(**own, path=str(file), digest="2", label_ids=[*ids.values()]))
    crew.toys.labels.update(ids)
    crew.make("faint", task=SessionTask.CHECK_LABEL, label_id=ids["checked"])
    for person in ("first", "second"):
        crew.decide(work, person, "both", "add", after=("boxed", LEFT))
        crew.decide(work, person, "both", "absent", "absent")
    assert remove_paths(*crew.place, [file]).labels == ["spare"]
    finish(crew, work)
    assert (crew.session(work).agreed, crew.boxes("both")) == (1, {("boxed", LEFT)})


def test_answers_on_pixels_that_have_since_changed_go_to_a_reviewer(crew, work):
    for person in ("first", "second"):
        crew.decide(work, person, "both", "add", after=BALL)
    path = crew.toys.folder / "both.jpg"
    PIL.Image.new("RGB", (800, 600), "grey").save(path)
    import_paths(*crew.place, [path])
    finish(crew, work)
    assert (dispute(crew, work).reason, stored(crew.home)) == ("changed", [])
    settle(crew, work, "first")
    assert crew.boxes("both") == {BALL}
