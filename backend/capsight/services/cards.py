"""Images as lists show them: a thumbnail with the boxes that bear on the selection."""

from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db.tables import Image, Project, Round
from capsight.services.review import Findings, load_findings
from capsight.services.views import ImageCard


def cards(
    session: Session,
    project: Project,
    round_: Round | None,
    image_ids: Sequence[int],
    labels: Collection[int] | None = None,
) -> list[ImageCard]:
    """In the order of `image_ids`, less removed images. Callers leave out the held-out ones.

    The boxes are those of `labels`, else of the open mismatches' labels, else of every label.
    """
    findings = findings_by_id(session, project, round_, image_ids)
    return [card_of(findings[one], labels) for one in image_ids if one in findings]


def findings_by_id(
    session: Session, project: Project, round_: Round | None, image_ids: Collection[int]
) -> dict[int, Findings]:
    listed = select(Image).where(Image.project_id == project.id, Image.id.in_(image_ids))
    images = session.scalars(listed).all()
    return {one.image.id: one for one in load_findings(session, project, round_, images)}


def card_of(findings: Findings, wanted: Collection[int] | None) -> ImageCard:
    unsettled = [mismatch for mismatch in findings.mismatches if not mismatch.settled]
    labels = {mismatch.label_id for mismatch in unsettled} if wanted is None else set(wanted)
    relevant = [found for found in findings.detections if not labels or found.label_id in labels]
    detections = findings.unanswered([found for found in relevant if found.confidence >= CONFIDENT])
    for mismatch in unsettled:
        if mismatch.kind is MismatchKind.NOT_DETECTED:
            guesses = [found for found in relevant if found.label_id == mismatch.label_id]
            detections += findings.unanswered(guesses)[:1]
    return ImageCard(
        **findings.heading(),
        caption=next(iter(findings.captions), None),
        mismatches=unsettled,
        boxes=[box for box in findings.boxes() if not labels or box.label_id in labels],
        detections=detections,
    )
