"""How much each label is used."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import Annotation
from capsight.db.tables import Decision, Project
from capsight.services.annotations import load_annotations
from capsight.services.home import Home
from capsight.services.labels.views import LabelList, LabelUse, MergedLabel
from capsight.services.mismatches import imports_stamp, last_decision_id
from capsight.services.projects import every_label, find_project, succession_of

FEW_IMAGES = 2000


@dataclass(frozen=True)
class Tally:
    """Counts by label id, and the annotations behind them by image id."""

    said: Mapping[int, Annotation] = field(default_factory=dict)
    boxes: Counter[int] = field(default_factory=Counter)
    present: Counter[int] = field(default_factory=Counter)
    complete: Counter[int] = field(default_factory=Counter)

    def amended(self, changes: Mapping[int, Annotation]) -> "Tally":
        boxes, present, complete = self.boxes.copy(), self.present.copy(), self.complete.copy()
        for image_id, new in changes.items():
            old = self.said.get(image_id, Annotation())
            for said, apply in ((old, Counter.subtract), (new, Counter.update)):
                apply(boxes, (box.label for box in said.boxes))
                apply(present, said.present)
                apply(complete, said.complete)
        return Tally({**self.said, **changes}, boxes, present, complete)


# By database and project: what a tally rests on, its last decision, and the tally.
_known: WeakKeyDictionary[object, dict[int, tuple[Hashable, int, Tally]]] = WeakKeyDictionary()


def list_labels(home: Home, project_name: str) -> LabelList:
    with home.db.read() as session:
        project = find_project(session, project_name)
        names = {label.id: label.name for label in every_label(session, project)}
        succession, tally = succession_of(session, project), tally_of(session, project)
    merged: dict[int | None, list[MergedLabel]] = {}
    for merge in succession.merges:
        if merge.into is not None:
            view = MergedLabel(
                id=merge.label, name=names[merge.label], into_id=merge.into, synonyms=merge.synonyms
            )
            merged.setdefault(succession.today(merge.label), []).append(view)
    labels = [
        LabelUse(
            id=label,
            name=name,
            boxes=tally.boxes[label],
            images=tally.present[label],
            complete_images=tally.complete[label],
            merged=merged.get(label, []),
        )
        for label, name in names.items()
        if label not in succession.heirs
    ]
    return LabelList(labels=labels, gold_images=sum(bool(a.complete) for a in tally.said.values()))


def tally_of(session: Session, project: Project) -> Tally:
    """After the first call, it reads only the images that have had a decision since."""
    succession, last = succession_of(session, project), last_decision_id(session, project)
    basis = (succession, imports_stamp(session, project))
    projects = _known.setdefault(session.get_bind().engine.pool, {})
    known_basis, seen, tally = projects.get(project.id, (None, 0, Tally()))
    since = select(Decision.image_id).filter_by(project_id=project.id).where(Decision.id > seen)
    changed = set(session.scalars(since))
    if known_basis != basis or seen > last or len(changed) > FEW_IMAGES:
        tally = Tally().amended(load_annotations(session, project))
    elif changed:
        said = load_annotations(session, project, changed)
        tally = tally.amended({image: said.get(image, Annotation()) for image in changed})
    projects[project.id] = (basis, last, tally)
    return tally
