"""One image as a reviewer sees it: what people said, beside what the current round found."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation, LabelledBox
from capsight.core.errors import NotFoundError
from capsight.core.succession import Succession
from capsight.db.tables import (
    Decision,
    Detection,
    ExtractedLabel,
    Image,
    Mismatch,
    Project,
    Round,
    User,
)
from capsight.services.annotations import act_of, in_force, load_annotations, load_captions
from capsight.services.home import Home
from capsight.services.labels.results import todays_detections
from capsight.services.mismatches import held_out, settled_pairs
from capsight.services.projects import current_round, find_project, succession_of
from capsight.services.views import (
    BoxSource,
    BoxView,
    DecisionView,
    DetectionView,
    ExtractedView,
    ImageDetail,
    MismatchView,
    PersonBox,
)


@dataclass(frozen=True)
class Findings:
    """Everything about one image but its pixels. Cards and details are both cut from it."""

    project: Project
    image: Image
    annotation: Annotation
    captions: list[str]
    decisions: list[DecisionView]
    mismatches: list[MismatchView]
    detections: list[Detection]
    """Most confident first, answered ones included."""

    def heading(self) -> dict[str, Any]:
        """The fields of an `ImageView`."""
        image = self.image
        address = f"/api/projects/{quote(self.project.name, safe='')}/images/{image.id}"
        return {
            "id": image.id,
            "name": image.path,
            "width": image.width,
            "height": image.height,
            "picture_url": f"{address}/picture?v={image.digest[:16]}",
            "thumbnail_url": f"{address}/thumbnail?v={image.digest[:16]}",
            "gold": bool(self.annotation.complete),
            "decided": bool(self.decisions),
        }

    def boxes(self) -> list[PersonBox]:
        drawn = [decision.after for decision in self.decisions]
        return [
            PersonBox(
                label_id=box.label,
                box=box.box,
                crowd=box.crowd,
                source=BoxSource.DECIDED if _view(box) in drawn else BoxSource.IMPORTED,
            )
            for box in self.annotation.boxes
        ]

    def unanswered(self, detections: Sequence[Detection]) -> list[DetectionView]:
        return [
            DetectionView.model_validate(found)
            for found in detections
            if not self.annotation.answers(found.label_id, found.box)
        ]


def image_detail(home: Home, project_name: str, image_id: int) -> ImageDetail:
    with home.db.read() as session:
        project = find_project(session, project_name)
        return detail_of(session, project, find_image(session, project, image_id))


def find_image(session: Session, project: Project, image_id: int) -> Image:
    """An image that people may see and decide on."""
    shown = Image.id.not_in(held_out(project, current_round(session, project), image_id))
    image = session.scalar(select(Image).filter_by(id=image_id, project_id=project.id).where(shown))
    if image is None:
        raise NotFoundError(
            f'"{project.name}" has no image {image_id} to review. Test images are never shown.'
        )
    return image


def detail_of(session: Session, project: Project, image: Image) -> ImageDetail:
    round_ = current_round(session, project)
    [findings] = load_findings(session, project, round_, [image])
    annotation = findings.annotation
    extracted = select(ExtractedLabel).filter_by(round_id=round_ and round_.id, image_id=image.id)
    succession = succession_of(session, project)
    given: dict[int, ExtractedView] = {}
    for row in session.scalars(extracted.order_by(ExtractedLabel.score.desc())):
        if (heir := succession.today(row.label_id)) is not None:
            given.setdefault(heir, ExtractedView(label_id=heir, score=row.score, word=row.word))
    return ImageDetail(
        **findings.heading(),
        captions=findings.captions,
        extracted=list(given.values()),
        mismatches=findings.mismatches,
        boxes=findings.boxes(),
        detections=findings.unanswered(findings.detections),
        rejected=[_view(box) for box in annotation.rejected],
        complete=sorted(annotation.complete),
        present=sorted(annotation.present),
        absent=sorted(annotation.absent),
        pixels_changed=image.pixels_changed,
        decisions=findings.decisions,
        revision=session.scalar(select(func.max(Decision.id)).filter_by(image_id=image.id)) or 0,
    )


def load_findings(
    session: Session, project: Project, round_: Round | None, images: Sequence[Image]
) -> list[Findings]:
    """In the order of `images`, with the same few queries for any number of them."""
    ids = [image.id for image in images]
    detections: dict[int, list[Detection]] = defaultdict(list)
    mismatches: dict[int, dict[int, MismatchView]] = defaultdict(dict)
    succession = succession_of(session, project)
    if round_ is not None:
        for found in session.scalars(
            select(Detection)
            .where(Detection.image_id.in_(ids), Detection.round_id == round_.id)
            .order_by(Detection.confidence.desc(), Detection.id)
        ):
            detections[found.image_id].append(found)
        settled = settled_pairs(session, project, round_)
        for row in session.scalars(
            select(Mismatch)
            .where(Mismatch.image_id.in_(ids), Mismatch.round_id == round_.id)
            .order_by(Mismatch.severity.desc(), Mismatch.label_id)
        ):
            heir, own = succession.today(row.label_id), mismatches[row.image_id]
            done = (row.image_id, row.label_id) in settled
            if heir is not None and (heir not in own or not done):
                own[heir] = MismatchView(
                    label_id=heir, kind=row.kind, severity=row.severity, settled=done
                )
    annotations = load_annotations(session, project, ids)
    captions = load_captions(session, project, ids)
    decisions = _load_decisions(session, ids, succession)
    return [
        Findings(
            project,
            image,
            annotations.get(image.id, Annotation()),
            captions.get(image.id, []),
            decisions[image.id],
            list(mismatches[image.id].values()),
            todays_detections(detections[image.id], succession),
        )
        for image in images
    ]


def _load_decisions(
    session: Session, ids: Sequence[int], succession: Succession
) -> dict[int, list[DecisionView]]:
    query = select(Decision, User.name).join(User).where(Decision.image_id.in_(ids), in_force())
    decisions: dict[int, list[DecisionView]] = defaultdict(list)
    for decision, author in session.execute(query.order_by(Decision.id)):
        act = succession.act(act_of(decision))
        decisions[decision.image_id].append(
            DecisionView(
                id=decision.id,
                kind=act.kind,
                before=_view(act.before) if act.before else None,
                after=_view(act.after) if act.after else None,
                label_ids=sorted(act.labels),
                author=author,
                created_at=decision.created_at,
            )
        )
    return decisions


def _view(box: LabelledBox) -> BoxView:
    return BoxView(label_id=box.label, box=box.box)
