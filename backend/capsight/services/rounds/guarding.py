"""The rollback guard: an update that is clearly worse does not replace the round before it."""

from capsight.evaluation.comparison import Trial

LEAST_DROP = 3.0
"""In points of mAP50."""
STANDARD_ERRORS = 2.5


def guard(before: Trial | None, after: Trial | None, parent: int | None) -> dict[str, object]:
    """A round's report on its validation scores, with the reason if it is `held_back`."""
    scores = {"before": before and before.score, "after": after and after.score}
    reason = None
    if before and after:
        clear = max(LEAST_DROP, STANDARD_ERRORS * after.error(before))
        if before.score - after.score > clear:
            reason = (
                f"Its mAP50 on the validation images fell from {before.score:.1f} to "
                f"{after.score:.1f}, more than chance explains, so round {parent} stays current."
            )
    return {"validation": scores, "held_back": reason}
