"""Reading what people have said about images: captions, boxes and decisions."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, aliased

from capsight.core.annotations import Act, Annotation, DecisionKind, LabelledBox
from capsight.core.merging import resolve_across
from capsight.core.succession import Succession
from capsight.db.tables import (
    AnnotationFile,
    Caption,
    CheckedImage,
    Decision,
    GoldBox,
    Image,
    Project,
)
from capsight.services.home import Home
from capsight.services.projects import succession_of

IMAGES_A_QUERY = 2000


def load_captions(
    session: Session, project: Project, image_ids: Collection[int] | None = None
) -> dict[int, list[str]]:
    """By image id, for the images that have any. A text that two files give counts once."""
    query = select(Caption.image_id, Caption.file_id, Caption.text).join(Image)
    query = query.where(_among(project, image_ids)).order_by(Caption.id)
    captions: dict[int, list[str]] = defaultdict(list)
    first_file: dict[tuple[int, str], int] = {}
    for image_id, file_id, text in session.connection().execute(query).all():
        if first_file.setdefault((image_id, text), file_id) == file_id:
            captions[image_id].append(text)
    return dict(captions)


def captions_in_parts(home: Home, project_id: int) -> dict[int, list[str]]:
    """All of a project's, in transactions that are too short to hold writers up."""
    with home.db.read() as session:
        ids = session.scalars(select(Image.id).filter_by(project_id=project_id)).all()
    captions: dict[int, list[str]] = {}
    for start in range(0, len(ids), IMAGES_A_QUERY):
        with home.db.read() as session:
            project = session.get_one(Project, project_id)
            captions |= load_captions(session, project, ids[start : start + IMAGES_A_QUERY])
    return captions


def load_annotations(
    session: Session,
    project: Project,
    image_ids: Collection[int] | None = None,
    *,
    succession: Succession | None = None,
) -> dict[int, Annotation]:
    """By image id, for the images that have boxes or decisions, or that were checked.

    Where several box files cover one image and label, the one imported last counts. The labels
    are today's, unless `succession` supposes other merges.
    """
    succession = succession_of(session, project) if succession is None else succession
    among = _among(project, image_ids)
    files = select(AnnotationFile.id, AnnotationFile.label_ids).filter_by(project_id=project.id)
    looked_for = {file_id: frozenset(labels) for file_id, labels in session.execute(files)}

    files_of: dict[int, list[int]] = defaultdict(list)
    complete: dict[int, frozenset[int]] = defaultdict(frozenset)
    listed = (CheckedImage.image_id, CheckedImage.file_id, CheckedImage.unfinished_label_ids)
    checked = select(*listed).join(Image).where(among).order_by(CheckedImage.file_id)
    for image_id, file_id, unfinished in session.execute(checked):
        files_of[image_id].append(file_id)
        complete[image_id] = (complete[image_id] | looked_for[file_id]).difference(unfinished)

    boxes: dict[int, list[LabelledBox]] = defaultdict(list)
    if files_of:
        gold = select(*GoldBox.__table__.c).join(Image).where(among).order_by(GoldBox.id)
        for row in session.execute(gold):
            later = (other for other in files_of[row.image_id] if other > row.file_id)
            if not any(row.label_id in looked_for[other] for other in later):
                box = (row.x0, row.y0, row.x1, row.y1)
                boxes[row.image_id].append(LabelledBox(row.label_id, box, row.crowd))

    acts: dict[int, dict[int, Act]] = defaultdict(dict)
    decisions = select(Decision).join(Image).where(among, in_force()).order_by(Decision.id)
    for decision in session.scalars(decisions):
        acts[decision.image_id][decision.id] = act_of(decision)

    return {
        image_id: resolve_across(boxes[image_id], complete[image_id], acts[image_id], succession)
        for image_id in sorted(files_of.keys() | acts.keys())
    }


def usable_annotations(session: Session, project: Project) -> dict[int, Annotation]:
    """For training, scoring and export: without what was said of pixels that have since changed."""
    changed = select(Image.id).filter_by(project_id=project.id, pixels_changed=True)
    stale = set(session.scalars(changed))
    said = load_annotations(session, project)
    return {image_id: one for image_id, one in said.items() if image_id not in stale}


def in_force() -> ColumnElement[bool]:
    """The condition that a decision is no undo, and was not undone."""
    undo = aliased(Decision)
    undone = select(undo.id).where(undo.undoes_id == Decision.id).exists()
    return (Decision.kind != DecisionKind.UNDO) & ~undone


def act_of(decision: Decision) -> Act:
    return Act(
        decision.kind,
        _labelled(decision.before_label_id, decision.before_box),
        _labelled(decision.after_label_id, decision.after_box),
        frozenset(decision.label_ids),
    )


def _labelled(label_id: int | None, box: list[float] | None) -> LabelledBox | None:
    if label_id is None or box is None:
        return None
    x0, y0, x1, y1 = box
    return LabelledBox(label_id, (x0, y0, x1, y1))


def _among(project: Project, image_ids: Collection[int] | None) -> ColumnElement[bool]:
    in_project = Image.project_id == project.id
    return in_project if image_ids is None else in_project & Image.id.in_(image_ids)
