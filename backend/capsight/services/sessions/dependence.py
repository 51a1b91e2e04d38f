"""Which of an image's decisions can be taken out, or put back, without changing other work."""

from collections.abc import Collection, Iterable, Mapping

from capsight.core.annotations import SAME_BOX, SAME_OBJECT, Act, DecisionKind, LabelledBox
from capsight.core.boxes import iou


def removable(acts: Mapping[int, Act], unwanted: Collection[int]) -> list[int]:
    """Those of `unwanted` on which no decision that stays rests, latest first.

    `acts` are the image's decisions in force, by id and oldest first.
    """
    staying: list[Act] = []
    going = []
    for number, act in reversed([*acts.items()]):
        if number in unwanted and not any(rests_on(later, act) for later in staying):
            going.append(number)
        else:
            staying.append(act)
    return going


def rests_on(later: Act, act: Act) -> bool:
    """Whether `later` would say something that its author did not mean, were `act` undone."""
    if later.kind is DecisionKind.COMPLETE:
        # Without its box, an object of a complete image is taught as background.
        return any(box.label in later.labels for box in _boxes(act))
    if later.kind is DecisionKind.ABSENT:
        return act.before is not None and act.before.label in later.labels
    if later.kind is DecisionKind.PRESENT:
        return act.after is not None and act.after.label in later.labels
    changes_it = _meet(later.before, act.after, SAME_BOX)
    return changes_it or _meet(later.after, act.before, SAME_OBJECT)


def restorable(undone: Mapping[int, Act], standing: Mapping[int, Act], undone_at: int) -> list[int]:
    """Those of `undone` that can be made again at the end of the log, oldest first.

    A decision after the id `undone_at` was made by somebody who did not see them, and it prevails.
    """
    unaware = [
        act
        for number, act in standing.items()
        if number > undone_at and act.kind is not DecisionKind.PRESENT  # A box bears that out.
    ]
    returning = []
    for number, act in undone.items():
        later = [other for each, other in standing.items() if each > number]
        if any(_contradicts(one, act) for one in later) or _meets_any(act, unaware):
            unaware.append(act)  # What was built on it cannot return either.
        else:
            returning.append(number)
    return returning


def _contradicts(later: Act, act: Act) -> bool:
    """Whether `act`, moved behind `later`, would overrule what that says of a label."""
    boxed = {box.label for box in [act.after] if box}
    match later.kind, act.kind:
        case DecisionKind.PRESENT, DecisionKind.ABSENT | DecisionKind.COMPLETE:
            return bool(later.labels & act.labels)
        case DecisionKind.ABSENT, _:
            return bool(later.labels & (act.labels if act.kind is DecisionKind.PRESENT else boxed))
        case DecisionKind.COMPLETE, DecisionKind.PRESENT:
            return bool(later.labels & act.labels)
        case _, DecisionKind.ABSENT | DecisionKind.PRESENT:
            return later.after is not None and later.after.label in act.labels
    return False


def _meets_any(act: Act, others: Iterable[Act]) -> bool:
    for other in others:
        if rests_on(other, act) or (act.kind is DecisionKind.COMPLETE and other.after):
            return True
        if any(
            _meet(ours, theirs, SAME_OBJECT) for ours in _boxes(act) for theirs in _boxes(other)
        ):
            return True
    return False


def _boxes(act: Act) -> list[LabelledBox]:
    return [box for box in (act.before, act.after) if box]


def _meet(first: LabelledBox | None, second: LabelledBox | None, least: float) -> bool:
    if first is None or second is None or first.label != second.label:
        return False
    return bool(iou(first.box, second.box).item() >= least)
