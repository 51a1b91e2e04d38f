"""Annotation sessions: making one, working in it, and settling its disagreements."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field, StringConstraints

from capsight.api.dependencies import OpenHome, PathId, QueryId, ShortCalls, UserId, needs
from capsight.api.routes.search import LONGEST_TEXT
from capsight.api.schemas import Body, DecisionIn, DecisionSaved, Id, Pixel, RequestKey
from capsight.core.words import MismatchKind, Role
from capsight.db.tables.sessions import SessionTask
from capsight.services.search.filters import Filters
from capsight.services.search.finding import Query as Search
from capsight.services.search.views import SearchBy, SearchState
from capsight.services.sessions import dealing, disputes, making, sources, verdicts, working
from capsight.services.sessions.making import MOST_IMAGES
from capsight.services.sessions.views import (
    Dispute,
    DisputePage,
    SessionBatch,
    SessionView,
    Settlement,
)
from capsight.services.short_calls.calls import Models
from capsight.services.views import ImageDetail

router = APIRouter(prefix="/projects/{project}")


class FromQueue(Body):
    """The review queue or, with `label`, the images that have that label."""

    kind: Literal["queue"]
    label: Id | None = None
    by_gain: bool = False
    """The images of the questions go first, and not those with the worst mismatches."""

    def source(self, models: Models) -> sources.Source:
        return sources.Queued(self.label, self.by_gain)


class FromCluster(Body):
    kind: Literal["cluster"]
    row: Annotated[str, Field(max_length=200)]
    """The key of a row of the Overview."""

    def source(self, models: Models) -> sources.Source:
        return sources.Cluster(self.row)


class FromImages(Body):
    kind: Literal["images"]
    image_ids: Annotated[list[Id], Field(min_length=1, max_length=MOST_IMAGES)]

    def source(self, models: Models) -> sources.Source:
        return sources.Picked(self.image_ids)


class FromSearch(Body):
    """The fields of `GET …/search`, whose `kind` is `mismatch` here."""

    kind: Literal["search"]
    by: SearchBy = SearchBy.CAPTIONS
    q: Annotated[str, Field(max_length=LONGEST_TEXT)] = ""
    like: tuple[Id, Pixel, Pixel, Pixel, Pixel] | None = None
    """An image's id, and a box in it."""
    label: Id | None = None
    least: Annotated[float, Field(ge=0, le=1)] | None = None
    mismatch: MismatchKind | None = None
    state: SearchState | None = None

    def source(self, models: Models) -> sources.Source:
        example = (self.like[0], self.like[1:]) if self.like else None
        filters = Filters(self.label, self.least, self.mismatch, self.state)
        return sources.Searched(models, Search(self.by, self.q, example, filters))


class SessionIn(Body):
    key: RequestKey
    """Chosen by the client. A request that is sent again counts once."""
    name: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$"
        ),
    ]
    source: Annotated[
        FromQueue | FromCluster | FromImages | FromSearch, Field(discriminator="kind")
    ]
    task: SessionTask
    label_id: Id | None = None
    """For the task `check_label`."""
    instructions: Annotated[str, Field(max_length=2000, pattern=r"^[^\x00]*$")] = ""
    images: Annotated[int, Field(ge=1, le=MOST_IMAGES)] = 200
    """At most this many of the source's first images."""
    overlap: Annotated[float, Field(ge=0, le=1)] = 0
    """The share of the images that several people answer, blind."""
    people: Annotated[int, Field(ge=2, le=5)] = 2
    """How many answer such an image."""
    batch_size: Annotated[int, Field(ge=1, le=100)] = 10


class SettlementIn(Body):
    take: Id | None
    """The person whose answer enters the log, or null for nobody's."""
    version: Id
    """The disagreement's `version`, as it was shown."""


@router.post("/sessions", dependencies=[needs(Role.OWNER)])
def make_session(
    home: OpenHome, models: ShortCalls, author: UserId, project: str, wish: SessionIn
) -> SessionView:
    """Its images are fixed now. Those that wait in a session with the same goal are passed over."""
    plan = making.Plan(**wish.model_dump(exclude={"key", "source"}))
    return making.make_session(home, project, author, wish.key, plan, wish.source.source(models))


@router.post("/sessions/{session_id}/close", dependencies=[needs(Role.OWNER)])
def close_session(home: OpenHome, project: str, session_id: PathId) -> SessionView:
    """Finished answers that nobody contradicts enter the log; other work goes to a reviewer."""
    return verdicts.close_session(home, project, session_id)


@router.get("/sessions/{session_id}/batch")
def get_batch(home: OpenHome, user: UserId, project: str, session_id: PathId) -> SessionBatch:
    return dealing.batch_of(home, project, session_id, user)


@router.post("/sessions/{session_id}/batch", dependencies=[needs(Role.ANNOTATOR)])
def deal_batch(
    home: OpenHome, user: UserId, project: str, session_id: PathId, skipped: bool = False
) -> SessionBatch:
    """Renews your batch, or deals one if you hold no image. `skipped` offers those again."""
    return dealing.deal(home, project, session_id, user, skipped=skipped)


@router.delete(
    "/sessions/{session_id}/batch", status_code=204, dependencies=[needs(Role.ANNOTATOR)]
)
def give_batch_back(home: OpenHome, user: UserId, project: str, session_id: PathId) -> None:
    dealing.leave(home, project, session_id, user)


@router.get("/sessions/{session_id}/images/{image_id}")
def get_session_image(
    home: OpenHome, user: UserId, project: str, session_id: PathId, image_id: PathId
) -> ImageDetail:
    """An overlapped image as it was, with your own acts. Any other as the log has it."""
    return working.image_in_session(home, project, session_id, user, image_id)


@router.post("/sessions/{session_id}/decisions", dependencies=[needs(Role.ANNOTATOR)])
def decide_in_session(
    home: OpenHome, author: UserId, project: str, session_id: PathId, decision: DecisionIn
) -> DecisionSaved:
    """On an overlapped image it stays out of the log until the answers are compared."""
    id_, image = working.decide_in_session(home, project, session_id, author, decision.submission())
    return DecisionSaved(id=id_, image=image)


@router.post("/sessions/{session_id}/images/{image_id}/done", dependencies=[needs(Role.ANNOTATOR)])
def finish_image(
    home: OpenHome, user: UserId, project: str, session_id: PathId, image_id: PathId
) -> SessionBatch:
    return dealing.finish(home, project, session_id, user, image_id)


@router.post("/sessions/{session_id}/images/{image_id}/skip", dependencies=[needs(Role.ANNOTATOR)])
def skip_image(
    home: OpenHome, user: UserId, project: str, session_id: PathId, image_id: PathId
) -> SessionBatch:
    return dealing.finish(home, project, session_id, user, image_id, skip=True)


@router.get("/disputes", dependencies=[needs(Role.REVIEWER)])
def list_disputes(
    home: OpenHome,
    project: str,
    session: QueryId = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 24,
) -> DisputePage:
    return disputes.list_disputes(home, project, session, limit)


@router.get("/sessions/{session_id}/disputes/{image_id}", dependencies=[needs(Role.REVIEWER)])
def get_dispute(home: OpenHome, project: str, session_id: PathId, image_id: PathId) -> Dispute:
    return disputes.dispute(home, project, session_id, image_id)


@router.post("/sessions/{session_id}/disputes/{image_id}", dependencies=[needs(Role.REVIEWER)])
def settle_dispute(
    home: OpenHome,
    reviewer: UserId,
    project: str,
    session_id: PathId,
    image_id: PathId,
    choice: SettlementIn,
) -> Settlement:
    """409 if an answer has changed, or if somebody has settled it otherwise."""
    return disputes.settle(
        home, project, session_id, image_id, reviewer, choice.take, choice.version
    )
