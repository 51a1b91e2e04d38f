import pytest
from sqlalchemy import func, select

from capsight.core.errors import ConflictError, NotFoundError
from capsight.db.tables import Detection, Round, RoundImage
from capsight.db.tables.rounds import RESULTS
from capsight.services import overview, queue
from capsight.services.history.detail import round_detail
from capsight.services.history.listing import list_history
from capsight.services.info import project_info
from capsight.services.rounds import publishing
from capsight.services.rounds.stored import stored_rows
from tests.seeding_views import add_round, remove_images, seed_views


class Killed(BaseException):
    """Like a signal, it gives nothing the chance to tidy up."""


@pytest.fixture
def world(home):
    return seed_views(home, images=12, labels=4)


@pytest.fixture
def between_writes(monkeypatch):
    """Has a function called after each short transaction, until it returns something."""
    monkeypatch.setattr(publishing, "ROWS_AT_ONCE", 10)
    monkeypatch.setattr(publishing, "IMAGES_AT_ONCE", 5)
    waiting = []

    def rest(seconds):
        if waiting and (act := waiting.pop()) and not act():
            waiting.append(act)

    monkeypatch.setattr(publishing, "sleep", rest)
    return waiting.append


def seen(home, name):
    return (
        list_history(home, name),
        overview.list_rounds(home, name),
        project_info(home, name),
        queue.review_queue(home, name, queue.Filters(), 0, 50),
    )


def rounds_with_rows(home):
    with home.db.read() as session:
        named = {id_ for table in RESULTS for id_ in session.scalars(select(table.round_id))}
        assert named == set(session.scalars(select(Round.id)))
        return session.scalars(select(Round.number).order_by(Round.id)).all()


def test_no_reader_sees_a_round_until_it_is_whole(home, world, between_writes):
    first, before, looks = world.round, seen(home, world.name), []
    between_writes(lambda: looks.append(seen(home, world.name)))
    second = add_round(home, world)
    assert len(looks) > len(RESULTS)
    assert all(look == before for look in looks)
    assert (second.number, second.map50) == (2, 41.5)
    assert stored_rows(home, second) == stored_rows(home, first)
    with home.db.read() as session:
        count = session.scalar(select(func.count()).where(Detection.round_id == second.id))
    assert count == len(stored_rows(home, second)[Detection]) > 0


def test_the_next_attempt_clears_away_a_killed_one(home, world, between_writes):
    def die():
        raise Killed

    between_writes(die)
    with pytest.raises(Killed):
        add_round(home, world)
    remains = home.path / world.round.folder
    assert rounds_with_rows(home) == [1, 0]
    assert remains.exists()
    with pytest.raises(NotFoundError):
        round_detail(home, world.name, 0)
    add_round(home, world)
    assert rounds_with_rows(home) == [1, 2]
    assert not remains.exists()


def test_an_attempt_that_another_overtook_cannot_finish_or_harm_it(home, world, between_writes):
    first = world.round
    between_writes(lambda: add_round(home, world, map50=50))
    with pytest.raises(ConflictError, match="took over"):
        add_round(home, world)
    assert rounds_with_rows(home) == [1, 2]
    assert overview.list_rounds(home, world.name)[-1].map50 == 50
    assert stored_rows(home, world.round) == stored_rows(home, first)


def test_an_image_that_is_removed_meanwhile_is_left_out(home, world, between_writes):
    gone = {world.images[0], world.images[-1]}
    between_writes(lambda: remove_images(home, world, gone) or True)
    rows = stored_rows(home, add_round(home, world))
    assert {row["image_id"] for row in rows[RoundImage]} == {
        *world.images,
        *world.test_images,
    } - gone
