"""One image as a reviewer sees it: what people said, beside what the current round found."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from sqlalchemy import Integer, bindparam, select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation, LabelledBox
from capsight.core.settling import is_settled
from capsight.core.succession import Succession
from capsight.core.words import CONFIDENT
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
from capsight.services.image_log import ImageLog, find_place, load_log
from capsight.services.labels.results import todays_detections
from capsight.services.mismatches import settled_pairs
from capsight.services.projects import succession_of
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

_ROUND, _IMAGES = (
    bindparam("round", type_=Integer),
    bindparam("images", expanding=True, type_=Integer),
)
_DETECTIONS = (
    select(Detection)
    .where(Detection.image_id.in_(_IMAGES), Detection.round_id == _ROUND)
    .order_by(Detection.confidence.desc(), Detection.id)
)
_MISMATCHES = (
    select(Mismatch)
    .where(Mismatch.image_id.in_(_IMAGES), Mismatch.round_id == _ROUND)
    .order_by(Mismatch.severity.desc(), Mismatch.label_id)
)
_EXTRACTED = (
    select(ExtractedLabel.label_id, ExtractedLabel.score, ExtractedLabel.word)
    .filter_by(round_id=_ROUND, image_id=bindparam("image"))
    .order_by(ExtractedLabel.score.desc(), ExtractedLabel.label_id)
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
        return detail_from(session, load_log(session, project_name, image_id))


def find_image(session: Session, project: Project, image_id: int) -> Image:
    """An image that people may see and decide on."""
    return find_place(session, project.name, image_id)[1]


def detail_from(session: Session, log: ImageLog) -> ImageDetail:
    """The log, with what its round found."""
    project, image, annotation, succession = log.project, log.image, log.annotation, log.succession
    asked = {"round": log.round_id, "images": [image.id]}
    detections = session.scalars(_DETECTIONS, asked).all()
    mismatches = session.scalars(_MISMATCHES, asked).all()
    settled: Container[tuple[int, int]]
    if succession and mismatches:  # Whether a merge has made one moot is known round by round.
        settled = settled_pairs(session, project, session.get_one(Round, log.round_id))
    else:
        confident = [found for found in detections if found.confidence >= CONFIDENT]
        settled = {
            (image.id, label)
            for label in (row.label_id for row in mismatches)
            if is_settled(annotation, label, [d.box for d in confident if d.label_id == label])
        }
    findings = Findings(
        project,
        image,
        annotation,
        load_captions(session, project, [image.id]).get(image.id, []),
        [decision_view(one, author, succession) for one, author in log.standing],
        _todays_mismatches(mismatches, settled, succession),
        todays_detections(detections, succession),
    )
    given: dict[int, ExtractedView] = {}
    for row in session.connection().execute(_EXTRACTED, {"round": log.round_id, "image": image.id}):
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
        revision=log.revision,
    )


def load_findings(
    session: Session, project: Project, round_: Round | None, images: Sequence[Image]
) -> list[Findings]:
    """In the order of `images`, with the same few queries for any number of them."""
    ids = [image.id for image in images]
    detections: dict[int, list[Detection]] = defaultdict(list)
    mismatches: dict[int, list[Mismatch]] = defaultdict(list)
    settled: Container[tuple[int, int]] = ()
    succession = succession_of(session, project)
    if round_ is not None:
        asked = {"round": round_.id, "images": ids}
        for found in session.scalars(_DETECTIONS, asked):
            detections[found.image_id].append(found)
        for row in session.scalars(_MISMATCHES, asked):
            mismatches[row.image_id].append(row)
        settled = settled_pairs(session, project, round_)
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
            _todays_mismatches(mismatches[image.id], settled, succession),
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
        decisions[decision.image_id].append(decision_view(decision, author, succession))
    return decisions


def decision_view(decision: Decision, author: str, succession: Succession) -> DecisionView:
    act = succession.act(act_of(decision))
    return DecisionView(
        id=decision.id,
        kind=act.kind,
        before=_view(act.before) if act.before else None,
        after=_view(act.after) if act.after else None,
        label_ids=sorted(act.labels),
        author=author,
        author_id=decision.author_id,
        created_at=decision.created_at,
    )


def _todays_mismatches(
    rows: Sequence[Mismatch], settled: Container[tuple[int, int]], succession: Succession
) -> list[MismatchView]:
    """Of one image. Of those whose labels have become one, an open one counts."""
    views: dict[int, MismatchView] = {}
    for row in rows:
        heir, done = succession.today(row.label_id), (row.image_id, row.label_id) in settled
        if heir is not None and (heir not in views or not done):
            views[heir] = MismatchView(
                label_id=heir, kind=row.kind, severity=row.severity, settled=done
            )
    return list(views.values())


def _view(box: LabelledBox) -> BoxView:
    return BoxView(label_id=box.label, box=box.box)
