"""What people have said about a project's images, held in memory and kept up with the log.

A request pays for the decisions since the last request, and not for all that were ever made. The
ledger is derived from what the caller's own transaction sees, so processes need not tell each
other anything.
"""

from collections import Counter, deque
from collections.abc import Hashable, ItemsView, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from threading import Lock

import numpy as np
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation
from capsight.core.boxes import Ints
from capsight.core.succession import Succession
from capsight.db.tables import AnnotationFile, Decision, Image, ImageChange, Project, Round
from capsight.services.annotations import load_annotations
from capsight.services.projects import succession_of
from capsight.services.settlement import Settlement, settle
from capsight.services.shelf import Shelf, owner_of

FEW_IMAGES = 2000
"""With decisions on more images than this, reading everything again is as quick."""
RECENT_IMAGES = 500
VERSIONS = 32
"""A request that began before the last few decisions finds the ledger as it was then."""


@dataclass(frozen=True, eq=False)
class Said(Mapping[int, Annotation]):
    """By image id. A decision copies only the few `recent` images, and shares the others."""

    earlier: dict[int, Annotation] = field(default_factory=dict)
    recent: dict[int, Annotation] = field(default_factory=dict)

    def __getitem__(self, image_id: int) -> Annotation:
        return self.recent.get(image_id) or self.earlier[image_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self.earlier | self.recent)

    def __len__(self) -> int:
        return len(self.earlier) + len(self.recent.keys() - self.earlier.keys())

    def items(self) -> ItemsView[int, Annotation]:
        return (self.earlier | self.recent).items()

    def amended(self, changes: Mapping[int, Annotation]) -> "Said":
        recent = {**self.recent, **changes}
        if len(recent) > RECENT_IMAGES:
            return Said(self.earlier | recent)
        return Said(self.earlier, recent)


@dataclass(frozen=True)
class Tally:
    """Counts by label id, and the annotations behind them by image id."""

    boxes: Counter[int] = field(default_factory=Counter)
    present: Counter[int] = field(default_factory=Counter)
    complete: Counter[int] = field(default_factory=Counter)
    gold_images: int = 0
    said: Said = field(default_factory=Said)

    @cached_property
    def images(self) -> Ints:
        """The keys of `said`. Some may come twice."""
        return np.fromiter(chain(self.said.earlier, self.said.recent), np.int64)

    def amended(self, changes: Mapping[int, Annotation]) -> "Tally":
        boxes, present, complete = self.boxes.copy(), self.present.copy(), self.complete.copy()
        gold, before = self.gold_images, self.said
        for image_id, new in changes.items():
            old = before.get(image_id, Annotation())
            gold += bool(new.complete) - bool(old.complete)
            for said, apply in ((old, Counter.subtract), (new, Counter.update)):
                apply(boxes, (box.label for box in said.boxes))
                apply(present, said.present)
                apply(complete, said.complete)
        return Tally(boxes, present, complete, gold, before.amended(changes))


@dataclass
class _Version:
    last_decision_id: int
    mark: str | None
    """That decision's key. An id may be given again after a transaction is rolled back."""
    tally: Tally
    settlement: Settlement | None = None


@dataclass
class _Ledger:
    lock: Lock = field(default_factory=Lock)
    versions: deque[_Version] = field(default_factory=lambda: deque(maxlen=VERSIONS))


_ledgers: Shelf[_Ledger] = Shelf()

_PROJECT = bindparam("project", type_=Project.id.type)
_IMPORTS = select(
    func.count(),
    func.max(AnnotationFile.id),
    func.max(AnnotationFile.imported_at),
    *(
        select(func.max(table.id)).where(table.project_id == _PROJECT).scalar_subquery()
        for table in (Image, ImageChange)
    ),
).where(AnnotationFile.project_id == _PROJECT)
_NEWEST = (
    select(Decision.id, Decision.key)
    .where(Decision.project_id == _PROJECT)
    .order_by(Decision.id.desc())
    .limit(1)
)


def last_decision_id(session: Session, project: Project) -> int:
    return session.scalar(_NEWEST, {"project": project.id}) or 0


def imports_stamp(session: Session, project: Project) -> Hashable:
    """Changes when images, captions or imported boxes come, go, change, or change split."""
    return tuple(session.execute(_IMPORTS, {"project": project.id}).one())


def tally_of(session: Session, project: Project) -> Tally:
    return _version(session, project, None).tally


def settled_pairs(session: Session, project: Project, round_: Round) -> Settlement:
    """The round's mismatches that decisions, imported boxes or merges of labels have settled."""
    settlement = _version(session, project, round_).settlement
    assert settlement is not None
    return settlement


def _version(session: Session, project: Project, round_: Round | None) -> _Version:
    """As `session` sees the project, and with the settlement of `round_` if that is given."""
    succession = succession_of(session, project)
    basis = (succession, imports_stamp(session, project))
    last, mark = session.execute(_NEWEST, {"project": project.id}).first() or (0, None)
    ledger = _ledgers.get(owner_of(session, project.id), basis, _Ledger)
    with ledger.lock:
        earlier = (one for one in ledger.versions if one.last_decision_id <= last)
        known = max(reversed([*earlier]), key=lambda one: one.last_decision_id, default=None)
        if known is None or (known.last_decision_id, known.mark) != (last, mark):
            known = _Version(last, mark, *_caught_up(session, project, succession, known))
            ledger.versions.append(known)
        if round_ and (known.settlement is None or known.settlement.round != round_.identity):
            known.settlement = settle(session, round_, succession, known.tally.said)
        return _Version(last, mark, known.tally, known.settlement)


def _caught_up(
    session: Session, project: Project, succession: Succession, known: _Version | None
) -> tuple[Tally, Settlement | None]:
    if known:
        since = select(Decision.id, Decision.key, Decision.image_id).where(
            Decision.project_id == project.id, Decision.id >= known.last_decision_id
        )
        rows = session.execute(since).all()
        mark = next((key for id_, key, _ in rows if id_ == known.last_decision_id), None)
        changed = {image_id for id_, _, image_id in rows if id_ > known.last_decision_id}
        if known.mark == mark and len(changed) <= FEW_IMAGES:
            loaded = load_annotations(session, project, changed, succession=succession)
            said = {image_id: loaded.get(image_id, Annotation()) for image_id in changed}
            tally, before = known.tally.amended(said), known.settlement
            return tally, None if before is None else before.amended(session, said)
    return Tally().amended(load_annotations(session, project, succession=succession)), None
