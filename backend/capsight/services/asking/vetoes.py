"""People's vetoes on what decisions spread to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.core.annotations import SAME_OBJECT
from capsight.core.boxes import Box, iou
from capsight.core.errors import NotFoundError
from capsight.db.tables import Decision, Project, Veto
from capsight.services.home import Home
from capsight.services.projects import find_project
from capsight.services.review import find_image


@dataclass(frozen=True)
class Vetoes:
    decisions: frozenset[int]
    """Those that must not spread at all."""
    objects: Mapping[int, Sequence[list[float]]]
    """By image, those that no decision may reach. They are known by place, so rounds keep them."""

    def forbid(self, decision_id: int, image_id: int, box: Box) -> bool:
        vetoed = self.objects.get(image_id, ())
        return decision_id in self.decisions or any(_same(box, other) for other in vetoed)


def load_vetoes(session: Session, project: Project) -> Vetoes:
    decisions, objects = set(), defaultdict(list)
    for veto in session.scalars(select(Veto).join(Decision).filter_by(project_id=project.id)):
        if veto.image_id is None or veto.box is None:
            decisions.add(veto.decision_id)
        else:
            objects[veto.image_id].append(veto.box)
    return Vetoes(frozenset(decisions), objects)


def set_veto(
    home: Home,
    project_name: str,
    author_id: int,
    decision_id: int,
    target: tuple[int, Box] | None,
    *,
    vetoed: bool,
) -> None:
    """On an object in an image or, without `target`, on all that the decision reaches."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        find_decision(session, project, decision_id)
        new = Veto(decision_id=decision_id, author_id=author_id)
        if target is None:
            whole = select(Veto).filter_by(decision_id=decision_id, image_id=None)
            standing = session.scalars(whole).all()
        else:
            new.image_id, new.box = find_image(session, project, target[0]).id, list(target[1])
            in_image = session.scalars(select(Veto).filter_by(image_id=new.image_id))
            standing = [veto for veto in in_image if veto.box and _same(target[1], veto.box)]
        if vetoed and not standing:
            session.add(new)
        for veto in () if vetoed else standing:
            session.delete(veto)


def find_decision(session: Session, project: Project, decision_id: int) -> Decision:
    decision = session.get(Decision, decision_id)
    if decision is None or decision.project_id != project.id:
        raise NotFoundError(f'"{project.name}" has no decision {decision_id}.')
    return decision


def _same(box: Box, other: Sequence[float]) -> bool:
    return bool(iou(box, other).item() >= SAME_OBJECT)
