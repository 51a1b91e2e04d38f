"""What readers are shown of sessions, the team, disagreements and mass undos."""

from datetime import datetime
from enum import StrEnum

from capsight.core.annotations import DecisionKind
from capsight.db.tables.sessions import LeaseState, SessionTask
from capsight.services.views import BoxView, ImageCard, ImageDetail, View


class SessionGoal(View):
    id: int
    name: str
    task: SessionTask
    label_id: int | None
    """Today's label that is to be checked."""
    instructions: str
    closed_at: datetime | None


class SessionView(SessionGoal):
    created_at: datetime
    images: int
    dropped: int
    """Images that were removed or held out since it was made. `images` does not count them."""
    overlapped: int
    people: int
    """How many answer an overlapped image."""
    done: int
    """Images that need nothing more."""
    agreed: int
    """Those of `done` on which everybody agreed."""
    disputed: int
    """Images that wait for a reviewer."""
    half_done: int
    """Overlapped images that somebody has begun, and that wait for an answer."""


class BatchImage(View):
    image: ImageCard
    state: LeaseState
    blind: bool
    """Others answer it too, and work on it stays out of the log until all have."""


class SessionBatch(View):
    session: SessionGoal
    number: int
    """Counts this person's batches in the session; 0 before the first."""
    items: list[BatchImage]
    expires_at: datetime | None
    """When the images that are held go back, unless there is work before then."""
    finished: int
    """Images that this person has finished in the session."""
    skipped: int
    """Images that this person skipped, and that are still open."""
    open: int | None
    """The session's images that still need an answer. Null while the person holds any."""


class Teammate(View):
    user_id: int
    name: str
    member: bool
    """False for somebody who has left, and whose work remains."""
    decisions: int
    """Entries in the log, undos included. In one session, those made in it."""
    finished: int
    skipped: int
    holding: int
    """Images on a lease that has not expired."""
    pace: float | None
    """Images an hour; null means too few."""
    agreement: float | None
    """From 0 to 1; null means too few."""
    compared: int
    """The overlapped images behind `agreement`."""


class TeamView(View):
    sessions: list[SessionView]
    """Open ones first, then the latest first."""
    people: list[Teammate]
    fewest_timed: int
    """The images that a pace needs."""
    fewest_compared: int
    """The images that an agreement needs."""


class DisputeReason(StrEnum):
    DIFFERENT = "different"
    UNFINISHED = "unfinished"
    """Somebody left work on it that no finished answer includes."""
    CHANGED = "changed"
    """The image or its labels were edited outside the session."""
    DOUBTED = "doubted"
    """A mass undo covered its only answer."""


class DisputeListing(View):
    session_id: int
    image: ImageCard
    reason: DisputeReason
    people: list[str]


class DisputePage(View):
    total: int
    items: list[DisputeListing]


class ContestedClaim(View):
    kind: DecisionKind
    """`add` for any box of the answer, `reject` for one that it lacks, or a statement."""
    about: BoxView | None
    label_ids: list[int]


class BlindAnswer(View):
    user_id: int
    name: str
    finished: bool
    acts: int
    image: ImageDetail
    """As this person left it."""
    contested: list[ContestedClaim]
    """What some other answer does not bear out. For a lone answer, all that it claims."""


class Dispute(View):
    session: SessionGoal
    reason: DisputeReason
    answers: list[BlindAnswer]
    version: int
    """Changes with any answer. Send it back when you settle."""
    settled_by: str | None
    taken_from: str | None


class Settlement(View):
    entered: int
    """Decisions of the answer that are now in the log."""
    left_out: int
    """Those that clashed with edits made outside the session."""


class UndoPreview(View):
    decisions: int
    """Those that would be undone."""
    images: int
    built_on: int
    """Decisions that stay, because a later one rests on them."""
    vouched: int
    """Decisions that stay, because a colleague gave the same answer or a reviewer took it."""
    word_decisions: int
    vetoes: int
    answers: int
    """Blind answers that are not in the log, and will not enter it unless someone confirms them."""


class MassUndoView(View):
    id: int
    key: str
    user_id: int
    name: str
    reviewer: str
    session_id: int | None
    since: datetime | None
    undone: int
    kept: int
    word_decisions: int
    vetoes: int
    created_at: datetime
    finished_at: datetime | None
    """Null while it runs, or if it was cut short: send the request again to finish it."""
    restorer: str | None
    restored: int
    """Those of `undone` that were put back. The rest clash with what people did since."""
    restored_at: datetime | None
