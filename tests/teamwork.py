"""A seeded project with a team, and short ways to make sessions and to work in them."""

import uuid
from datetime import timedelta

from sqlalchemy import select

from capsight.core.annotations import Act, DecisionKind, LabelledBox
from capsight.db.tables import Lease, User
from capsight.db.tables.sessions import LeaseState, SessionTask
from capsight.services import decisions
from capsight.services.decision_checks import Submission
from capsight.services.review import image_detail
from capsight.services.sessions import dealing, making, progress, sources, working
from tests.people import join
from tests.seeding import seed_project

ROLES = {
    "first": "annotator",
    "second": "annotator",
    "third": "annotator",
    "reviewer": "reviewer",
    "lead": "owner",
}


class Crew:
    """People, images and labels go by name."""

    def __init__(self, home, extra=0):
        self.home, self.toys = home, seed_project(home, extra=extra)
        self.place = (home, self.toys.name)
        self.tokens = {name: join(*self.place, name, role) for name, role in ROLES.items()}
        with home.db.read() as session:
            self.ids = dict(session.execute(select(User.name, User.id)).all())
        self.names = {image_id: name for name, image_id in self.toys.images.items()}

    def make(self, *images, task=SessionTask.BOX_EVERYTHING, **plan):
        source = sources.Picked([self.toys.images[name] for name in images or self.toys.images])
        plan = making.Plan(plan.pop("name", "Toys"), task, **plan)
        return making.make_session(*self.place, self.ids["lead"], uuid.uuid4().hex, plan, source).id

    def deal(self, work, person, **options):
        return self.held(dealing.deal(*self.place, work, self.ids[person], **options))

    def held(self, batch):
        return [self.names[one.image.id] for one in batch.items if one.state is LeaseState.HELD]

    def finish(self, work, person, image, **options):
        return dealing.finish(
            *self.place, work, self.ids[person], self.toys.images[image], **options
        )

    def decide(self, work, person, image, kind, *labels, key=None, undoes=None, **boxes):
        """In the session `work` or, with None, outside any. Returns the id and the image."""
        sides = {side: LabelledBox(self.toys.labels[n], box) for side, (n, box) in boxes.items()}
        act = Act(DecisionKind(kind), **sides, labels=frozenset(map(self.toys.labels.get, labels)))
        submission = Submission(key or uuid.uuid4().hex, self.toys.images[image], act, undoes)
        if work is None:
            return decisions.decide(*self.place, self.ids[person], submission)
        return working.decide_in_session(*self.place, work, self.ids[person], submission)

    def image(self, image, work=None, person=None):
        if work is None:
            return image_detail(*self.place, self.toys.images[image])
        return working.image_in_session(
            *self.place, work, self.ids[person], self.toys.images[image]
        )

    def boxes(self, image, work=None, person=None):
        names = {label_id: name for name, label_id in self.toys.labels.items()}
        return {(names[one.label_id], one.box) for one in self.image(image, work, person).boxes}

    def session(self, work):
        return next(one for one in progress.team_view(*self.place).sessions if one.id == work)

    def person(self, name, work=None):
        return next(one for one in progress.team_view(*self.place, work).people if one.name == name)

    def wait(self, **time):
        """Move every lease into the past, as if that much time had gone by."""
        with self.home.db.write() as session:
            for lease in session.scalars(select(Lease)):
                lease.expires_at -= timedelta(**time)
                lease.moved_at -= timedelta(**time)
