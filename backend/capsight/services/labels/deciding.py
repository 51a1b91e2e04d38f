"""Decisions that meet merged or removed labels, as those of a page that has not heard of them."""

import math
from dataclasses import replace

from sqlalchemy.orm import Session

from capsight.core.annotations import Act, Annotation, DecisionKind
from capsight.core.errors import ConflictError
from capsight.core.succession import Succession
from capsight.db.tables import Label, Project
from capsight.services.annotations import load_annotations


def refuse_outdated(session: Session, act: Act, succession: Succession) -> None:
    """What is said of a merged label counts for its heir, unless it would no longer be true."""
    if act.kind is DecisionKind.COMPLETE:
        return
    refuse_removed(
        session, succession, *act.labels, *(b.label for b in (act.before, act.after) if b)
    )
    if act.kind is not DecisionKind.ABSENT:
        return
    (label,) = act.labels
    for merge in succession.merges:
        if merge.label == label and merge.into is not None:
            if not merge.synonyms:
                former, heir = (session.get_one(Label, one).name for one in (label, merge.into))
                raise ConflictError(
                    f'"{former}" was merged into "{heir}", so this was not saved. '
                    f'Look at the image again for "{heir}".'
                )
            label = merge.into


def refuse_removed(session: Session, succession: Succession, *labels: int) -> None:
    for label in labels:
        if succession.today(label) is None:
            raise ConflictError(
                f'The label "{session.get_one(Label, label).name}" was removed, so this was not '
                "saved. Add it again, or choose another."
            )


def as_first_labelled(
    session: Session,
    project: Project,
    image_id: int,
    act: Act,
    succession: Succession,
    slack: float,
) -> Act:
    """With the box that it changes under the label that the box had before any merge.

    The decision then still finds its box after the merge is undone.
    """
    before = act.before
    if before is None or before.label not in succession.heirs.values():
        return act
    unmerged = load_annotations(session, project, [image_id], succession=Succession())
    boxes = unmerged.get(image_id, Annotation()).boxes
    there = {box.label for box in boxes if math.dist(box.box, before.box) <= slack}
    label = next((one for one in succession.members(before.label) if one in there), before.label)
    after = act.after
    if after and act.kind is DecisionKind.ADJUST:
        after = replace(after, label=label)
    return replace(act, before=replace(before, label=label), after=after)
