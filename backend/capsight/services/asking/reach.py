"""Showing what decisions have reached."""

from collections.abc import Collection

from capsight.services.annotations import act_of
from capsight.services.asking.propagating import labels_spread_in, propagate
from capsight.services.asking.vetoes import find_decision, load_vetoes
from capsight.services.asking.views import Reach, ReachedBox
from capsight.services.cards import card_of, findings_by_id
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project, labels_of, succession_of
from capsight.services.search.crops import picture_around


def reach(
    home: Home,
    project_name: str,
    decision_ids: Collection[int],
    label: int | None,
    offset: int,
    limit: int,
) -> Reach:
    """Of the decisions named, or else of all, among the detections of `label` if that is given."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        asked = [find_decision(session, project, one) for one in decision_ids]
        acts, near = [*map(act_of, asked)], [decision.image_id for decision in asked]
        round_, succession = current_round(session, project), succession_of(session, project)
        labels = {one.id for one in labels_of(session, project) if label in (None, one.id)}
        if acts:
            labels &= {one for act in acts for one in labels_spread_in(succession.act(act))}
    spread = propagate(home, project_name, round_, labels, near) if round_ else []
    spread = [one for one in spread if not acts or one.decision_id in decision_ids]
    spread.sort(key=lambda one: -one.decision_id)
    page = spread[offset : offset + limit]
    with home.db.read() as session:
        findings = findings_by_id(session, project, round_, {one.image_id for one in page})
        items = [
            ReachedBox(
                **{name: getattr(one, name) for name in _AS_THEY_ARE},
                image=(card := card_of(findings[one.image_id], [one.label])),
                crop=picture_around(card, one.box),
                label_id=one.label,
            )
            for one in page
            if one.image_id in findings
        ]
        stopped = load_vetoes(session, project).decisions & {one.decision_id for one in spread}
        vetoed = sum(one.vetoed for one in spread)
        return Reach(total=len(spread), vetoed=vetoed, items=items, stopped=sorted(stopped))


_AS_THEY_ARE = ("decision_id", "verdict", "hop", "weight", "vetoed")
