from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from sqlalchemy import delete, update

from capsight.core.errors import InputError, NotFoundError
from capsight.core.words import Split
from capsight.db.tables import AnnotationSession, Image
from capsight.db.tables.sessions import SessionTask
from capsight.services.home import Home
from capsight.services.sessions import dealing
from capsight.services.sessions.making import overlapped_places
from tests.seeding import LEFT
from tests.teamwork import Crew

IMAGES = ["both", "two-kites", "faint", "agreed", "gold"]
PEOPLE = ["first", "second", "third"]


class Dealing(RuleBasedStateMachine):
    """Two sessions of the same images, against a model that knows only who was told what."""

    def __init__(self, crew):
        super().__init__()
        with crew.home.db.write() as session:
            session.execute(delete(AnnotationSession))
        self.crew, self.minute = crew, 0
        self.works = [
            crew.make(*IMAGES, batch_size=2),
            crew.make(*IMAGES, batch_size=2, overlap=0.4, task=SessionTask.SETTLE_MISMATCHES),
        ]
        self.wanted = {(0, image): 1 for image in IMAGES}
        self.wanted |= {(1, image): 1 + (image in ("both", "faint")) for image in IMAGES}
        self.leases = {}  # (session, person, image): the minute in which it expires
        self.dealt, self.finished, self.skipped = [], set(), set()

    def answers(self, work, image):
        return sum((work, person, image) in self.finished for person in PEOPLE)

    def may_take(self, work, person, image):
        others = [
            (other, who)
            for (other, who, which), expiry in self.leases.items()
            if which == image and expiry > self.minute and (other, who) != (work, person)
        ]
        comparing = work == 0 and 0 < self.answers(1, image) < self.wanted[1, image]
        room = self.answers(work, image) + len(others) < self.wanted[work, image]
        return room and not comparing and all(other == work for other, _ in others)

    def told(self, work, person, held):
        for image in held:
            turn = (work, person, image)
            assert turn not in self.finished | self.skipped
            if self.leases.get(turn, 0) <= self.minute:
                assert self.may_take(*turn)
                self.dealt.append(turn)
        self.leases = {turn: at for turn, at in self.leases.items() if turn[:2] != (work, person)}
        self.leases |= {(work, person, image): self.minute + 10 for image in held}

    def running(self, work, person):
        live = (turn for turn, expiry in self.leases.items() if expiry > self.minute)
        return {image for *own, image in live if own == [work, person]}

    @rule(work=st.integers(0, 1), person=st.sampled_from(PEOPLE))
    def deal(self, work, person):
        running = self.running(work, person)
        fresh = (i for i in IMAGES if (work, person, i) not in self.finished | self.skipped)
        free = [image for image in fresh if self.may_take(work, person, image)]
        held = self.crew.deal(self.works[work], person)
        assert running <= set(held), "a running lease was taken away"
        assert len(held) <= 2
        assert held or not free, "nothing was dealt, though an image was free"
        self.told(work, person, held)

    @rule(choice=st.integers(0, 50), skip=st.booleans())
    def finish(self, choice, skip):
        """Of any image that was ever dealt, however long ago."""
        if not self.dealt:
            return
        work, person, image = turn = self.dealt[-1 - choice % len(self.dealt)]
        batch = self.crew.finish(self.works[work], person, image, skip=skip)
        if turn not in self.finished:
            (self.skipped if skip else self.finished).add(turn)
        if self.answers(work, image) >= self.wanted[work, image]:
            for other in PEOPLE:  # Nobody here has begun it, so nobody keeps it.
                self.leases.pop((work, other, image), None)
        self.told(work, person, self.crew.held(batch))

    @rule(work=st.integers(0, 1), person=st.sampled_from(PEOPLE))
    def leave(self, work, person):
        dealing.leave(*self.crew.place, self.works[work], self.crew.ids[person])
        self.told(work, person, [])

    @rule(minutes=st.sampled_from([6, 12]))
    def wait(self, minutes):
        self.minute += minutes
        self.crew.wait(minutes=minutes)

    def teardown(self):
        for work, number in enumerate(self.works):
            answered = [i for i in IMAGES if self.answers(work, i) >= self.wanted[work, i]]
            assert self.crew.session(number).done == len(answered)


def test_dealing_follows_its_model(home):
    crew = Crew(home)
    limits = settings(max_examples=15, stateful_step_count=25)
    run_state_machine_as_test(lambda: Dealing(crew), settings=limits)


@pytest.mark.both_stores
def test_people_who_ask_at_once_through_separate_servers_never_share_an_image(home):
    crew = Crew(home, extra=15)
    plain = crew.make(batch_size=3)
    blind = crew.make(batch_size=3, overlap=0.5, task=SessionTask.SETTLE_MISMATCHES)
    asking = [(work, person) for work in (plain, blind) for person in crew.tokens]
    together = Barrier(len(asking))

    def first_batch(turn):
        with closing((own := Home(home.path)).db):
            together.wait(60)
            return crew.held(dealing.deal(own, "toys", turn[0], crew.ids[turn[1]]))

    with ThreadPoolExecutor(len(asking)) as pool:
        batches = dict(zip(asking, pool.map(first_batch, asking), strict=True))
    held = {
        work: Counter(image for turn in asking if turn[0] == work for image in batches[turn])
        for work in (plain, blind)
    }
    shown = [name for name in crew.toys.images if name not in ("held-out", "test")]
    assert not held[plain].keys() & held[blind].keys()
    assert set(held[plain].values()) <= {1}
    assert all(count <= (2 if name in shown[::2] else 1) for name, count in held[blind].items())
    assert len(held[plain] | held[blind]) == len(shown) or all(batches.values())


@pytest.mark.both_stores
def test_work_renews_a_lease_and_late_work_is_kept(home):
    crew = Crew(home)
    work = crew.make("both", "faint", "agreed", batch_size=2)
    assert crew.deal(work, "first") == ["both", "faint"]
    crew.wait(minutes=8)
    crew.decide(work, "first", "both", "absent", "kite")
    crew.wait(minutes=8)
    assert crew.deal(work, "second") == ["agreed"]
    crew.wait(minutes=8)
    assert crew.deal(work, "third") == ["both", "faint"]

    crew.decide(work, "first", "both", "add", after=("ball", LEFT))
    batch = crew.finish(work, "first", "both")
    assert crew.boxes("both") == {("ball", LEFT)}
    assert (batch.finished, crew.held(batch)) == (1, [])
    assert crew.deal(work, "third") == ["faint"]
    assert crew.person("first", work).decisions == 2


def test_skipped_images_go_to_others_or_back_on_request(home):
    crew = Crew(home)
    work = crew.make("both", "faint")
    crew.deal(work, "first")
    crew.finish(work, "first", "both", skip=True)
    assert crew.finish(work, "first", "faint", skip=True).skipped == 2
    assert crew.deal(work, "first") == []
    assert crew.deal(work, "second") == ["both", "faint"]
    crew.finish(work, "second", "both")
    dealing.leave(*crew.place, work, crew.ids["second"])
    assert crew.deal(work, "first", skipped=True) == ["faint"]
    with pytest.raises(NotFoundError, match="not dealt to you"):
        crew.finish(work, "third", "faint")


def test_images_that_are_removed_or_held_out_drop_out(home):
    crew = Crew(home)
    work = crew.make(batch_size=3)
    assert crew.deal(work, "first") == ["gold", "agreed", "faint"]
    with home.db.write() as session:
        session.execute(delete(Image).filter_by(path="agreed.jpg"))
        moved = Image.path.in_(["faint.jpg", "both.jpg"])
        session.execute(update(Image).where(moved).values(split=Split.TEST))
    assert crew.deal(work, "first") == ["gold"]
    assert crew.deal(work, "second") == ["two-kites"]
    assert (crew.session(work).images, crew.session(work).dropped) == (2, 3)


def test_a_second_session_with_the_same_goal_takes_the_next_images(home):
    crew = Crew(home)
    crew.make(*IMAGES, images=3)
    assert crew.deal(crew.make(*IMAGES), "first") == IMAGES[3:]
    with pytest.raises(InputError, match="same goal"):
        crew.make(*IMAGES)
    with pytest.raises(InputError, match="Test images"):
        crew.make("test", "held-out")


def test_pace_leaves_out_breaks_and_needs_five_images(home):
    crew = Crew(home, extra=2)
    work = crew.make()
    images = crew.deal(work, "first")
    for image, seconds in zip(images, [60, 60, 3600, 180, 180, 120], strict=False):
        assert crew.person("first").pace is None
        crew.wait(seconds=seconds)
        crew.finish(work, "first", image)
    assert crew.person("first").pace == pytest.approx(5 / 600 * 3600, rel=0.1)
    assert (crew.person("first").finished, crew.person("first").holding) == (6, 1)


def test_overlap_is_spread_evenly():
    assert overlapped_places(20, 0.25) == {0, 4, 8, 12, 16}
    assert overlapped_places(3, 0.1) == {0}
    assert overlapped_places(3, 1) == {0, 1, 2}
    assert overlapped_places(3, 0) == set()
