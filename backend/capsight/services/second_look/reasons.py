"""Saying in plain words why a claim is flagged."""

from collections.abc import Mapping

from capsight.core.annotations import DecisionKind
from capsight.services.second_look.diagnosing import Diagnosis
from capsight.services.second_look.views import FlagKind


def reason(label_id: int, diagnosis: Diagnosis, names: Mapping[int, str]) -> str:
    likely_id = next(iter(diagnosis.nearest))
    own, likely = f"“{names[label_id]}”", f"“{names[likely_id]}”"
    sure = f"{diagnosis.detected:.0%} sure"
    captioned = diagnosis.captioned
    fix = diagnosis.fix and diagnosis.fix.kind
    if diagnosis.kind in (FlagKind.REJECTION, FlagKind.ABSENCE):
        act = "Rejected" if diagnosis.kind is FlagKind.REJECTION else "Said to be absent"
        said = [f"{act}, but the detector was {sure} of {own} here, and it looks like others."]
        if captioned and label_id in captioned:
            said.append(f"The captions give {own} too.")
        return " ".join(said)

    if fix is DecisionKind.REJECT:
        said = [f"What is in this box looks nothing like {own} in other images."]
    elif diagnosis.kind is FlagKind.LABEL:
        said = [f"It looks more like {likely} in other images than like {own}."]
    else:
        said = [f"The box does not sit on what looks like {own} in this image."]
    if diagnosis.detected >= 0.2:
        where = "here" if diagnosis.kind is FlagKind.LABEL else "in the suggested place"
        said.append(f"The detector is {sure} of {likely} {where}.")
    if captioned is not None and label_id not in captioned:
        if likely_id in captioned:
            said.append(f"The captions give {likely} and not {own}.")
        elif diagnosis.kind is FlagKind.LABEL or fix is DecisionKind.REJECT:
            said.append(f"The captions do not give {own}.")
    return " ".join(said)
