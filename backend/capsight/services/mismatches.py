"""Which images can be reviewed, and which of a round's mismatches are still open."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    bindparam,
    cast,
    false,
    func,
    select,
    union,
)
from sqlalchemy.orm import Session

from capsight.core.boxes import Box
from capsight.core.settling import is_settled
from capsight.core.words import CONFIDENT, Share, Split
from capsight.db.tables import (
    AnnotationFile,
    CheckedImage,
    Decision,
    Detection,
    Image,
    ImageChange,
    Mismatch,
    Project,
    Round,
    RoundImage,
)
from capsight.services.annotations import load_annotations
from capsight.services.labels.results import moot_pairs
from capsight.services.projects import succession_of

PAIRS_A_QUERY = 2000
PAIR_BASE = 2**31

Pair = tuple[int, int]
"""The ids of an image and a label."""


@dataclass(frozen=True)
class _Known:
    basis: Hashable
    last_decision_id: int
    settled: frozenset[Pair]
    moot: frozenset[Pair]
    """Those of them that a merge or a removal of labels did away with."""


# By database and project. With it, a request costs the decisions made since the last request, and
# not all those made since the round. It is derived from the log, so nothing stored can go stale.
_known: WeakKeyDictionary[object, dict[int, _Known]] = WeakKeyDictionary()


def held_out(project: Project, round_: Round | None, only: int | None = None) -> Select[int]:
    """The ids of the project's test images and their copies, which reviewers never see.

    `only` narrows the search to one image.
    """
    sources = [select(Image.id).filter_by(project_id=project.id, split=Split.TEST)]
    if round_ is not None:
        shares = RoundImage.share.in_([Share.TEST, Share.EXCLUDED])
        sources.append(select(RoundImage.image_id).filter_by(round_id=round_.id).where(shares))
    if only is not None:
        sources = [source.where(source.selected_columns[0] == only) for source in sources]
    return select(union(*sources).subquery().c.id)


def still_open(session: Session, project: Project, round_: Round | None) -> ColumnElement[bool]:
    """The condition that a mismatch is this round's, and that nobody has settled it."""
    if round_ is None:
        return false()
    in_round = Mismatch.round_id == round_.id
    settled = settled_pairs(session, project, round_)
    if not settled:
        return in_round
    # One number for each pair, written into the statement: a database takes only so many
    # parameters, and SQLite searches a list of numbers faster than a list of pairs.
    numbers = [image_id * PAIR_BASE + label_id for image_id, label_id in settled]
    listed = bindparam(None, numbers, BigInteger, expanding=True, literal_execute=True)
    number = cast(Mismatch.image_id, BigInteger) * PAIR_BASE + Mismatch.label_id
    return in_round & number.not_in(listed)


def settled_pairs(session: Session, project: Project, round_: Round) -> frozenset[Pair]:
    """The round's mismatches that decisions, or boxes imported since, have settled.

    They have the round's own label ids, and include those that merges made moot.
    """
    succession = succession_of(session, project)
    basis = (round_.id, round_.created_at, imports_stamp(session, project), succession)
    last = last_decision_id(session, project)
    projects = _known.setdefault(session.get_bind().engine.pool, {})
    known = projects.get(project.id)
    decided = select(Decision.image_id).where(Decision.project_id == project.id)
    if known and known.basis == basis and known.last_decision_id <= last:
        kept, moot = known.settled, known.moot
        changed = decided.where(Decision.id > known.last_decision_id).subquery()
    else:
        kept = moot = moot_pairs(session, round_, succession)
        changed = union(decided, select(CheckedImage.image_id)).subquery()
    rows = select(Mismatch.image_id, Mismatch.label_id).where(
        Mismatch.round_id == round_.id, Mismatch.image_id.in_(select(changed))
    )
    doubtful = [(i, label) for i, label in session.execute(rows) if (i, label) not in moot]
    settled = kept.difference(doubtful).union(
        *(
            _settled_among(session, project, round_, doubtful[start : start + PAIRS_A_QUERY])
            for start in range(0, len(doubtful), PAIRS_A_QUERY)
        )
    )
    projects[project.id] = _Known(basis, last, settled, moot)
    return settled


def last_decision_id(session: Session, project: Project) -> int:
    return session.scalar(select(func.max(Decision.id)).filter_by(project_id=project.id)) or 0


def imports_stamp(session: Session, project: Project) -> Hashable:
    """Changes when images, captions or imported boxes come, go, change, or change split."""
    files = select(
        func.count(), func.max(AnnotationFile.id), func.max(AnnotationFile.imported_at)
    ).filter_by(project_id=project.id)
    newest = (select(func.max(t.id)).filter_by(project_id=project.id) for t in (Image, ImageChange))
    return (*session.execute(files).one(), *map(session.scalar, newest))


def _settled_among(
    session: Session, project: Project, round_: Round, pairs: Collection[Pair]
) -> set[Pair]:
    annotations = load_annotations(session, project, {image_id for image_id, _ in pairs})
    heirs = succession_of(session, project).heirs
    confident: dict[Pair, list[Box]] = defaultdict(list)
    for found in session.scalars(
        select(Detection).where(
            Detection.image_id.in_(annotations),
            Detection.round_id == round_.id,
            Detection.confidence >= CONFIDENT,
        )
    ):
        confident[found.image_id, heirs.get(found.label_id) or found.label_id].append(found.box)
    return {
        (image_id, label_id)
        for image_id, label_id in pairs
        for heir in [heirs.get(label_id) or label_id]
        if image_id in annotations
        and is_settled(annotations[image_id], heir, confident[image_id, heir])
    }
