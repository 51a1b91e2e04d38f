"""Flags as people see them: with a reason, a fix, and the crops that explain why."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from capsight.core.annotations import Annotation
from capsight.core.boxes import Box
from capsight.db.tables import Image, Project
from capsight.services.home import Home
from capsight.services.review import Findings
from capsight.services.search.crops import picture_around
from capsight.services.second_look.cases import load_cases, shown_images
from capsight.services.second_look.claims import Claim, Subject
from capsight.services.second_look.diagnosing import Diagnosis, diagnose
from capsight.services.second_look.dossier import Dossier, Moment
from capsight.services.second_look.judging import are_flagged, doubts_of
from capsight.services.second_look.reasons import reason
from capsight.services.second_look.views import (
    Flag,
    FlagCrop,
    FlagDismissal,
    FlagExamples,
    FlagFix,
)
from capsight.services.views import BoxView, ImageView

EXAMPLES = 4


def explained(
    home: Home,
    moment: Moment,
    dossier: Dossier,
    doubts: Mapping[Claim, float],
    dismissals: Mapping[str, FlagDismissal],
) -> Iterator[Flag]:
    diagnoses = _diagnoses(home, moment, dossier, list(doubts))
    examples = _examples(dossier, list(diagnoses.values()))
    ids = {c.image_id for each in examples for claims in each.values() for c, _ in claims}
    with home.db.read() as session:
        ids |= {claim.image_id for claim in diagnoses}
        images = shown_images(session, moment.project, moment.round_, ids)
    for (claim, diagnosis), by_label in zip(diagnoses.items(), examples, strict=True):
        if claim.image_id not in images:
            continue
        act, also = diagnosis.fix, claim.box
        fix = None
        if act is not None:
            before, after = (
                BoxView(label_id=box.label, box=box.box) if box else None
                for box in (act.before, act.after)
            )
            fix = FlagFix(kind=act.kind, before=before, after=after)
            also = after.box if after else also
        drawn = claim.subject is Subject.BOX
        yield Flag(
            key=claim.key,
            kind=diagnosis.kind,
            doubt=doubts[claim],
            reason=reason(claim.label_id, diagnosis, moment.names),
            crop=_crop(moment.project, images[claim.image_id], claim, drawn, also),
            fix=fix,
            examples=[
                FlagExamples(
                    label_id=label_id,
                    crops=[
                        _crop(moment.project, images[one.image_id], one, by_hand, one.box)
                        for one, by_hand in claims
                        if one.image_id in images
                    ],
                )
                for label_id, claims in by_label.items()
            ],
            dismissal=dismissals.get(claim.key),
        )


def _diagnoses(
    home: Home, moment: Moment, dossier: Dossier, claims: Sequence[Claim]
) -> dict[Claim, Diagnosis]:
    known = dossier.diagnoses
    new = [claim for claim in claims if claim not in known]
    for case in load_cases(home, moment.project, moment.round_, {one.image_id for one in new}):
        for claim in (one for one in new if one.image_id == case.image.id):
            if diagnosis := diagnose(dossier.court, moment.viewpoint(home), case, claim):
                known[claim] = diagnosis
    return {claim: known[claim] for claim in claims if claim in known}


def _examples(
    dossier: Dossier, diagnoses: Sequence[Diagnosis]
) -> list[dict[int, list[tuple[Claim, bool]]]]:
    """People's boxes that still stand unflagged, and detections that nobody has spoken of."""
    court, verdicts = dossier.court, dossier.verdicts
    rows = [row for one in diagnoses for rows in one.nearest.values() for row in rows]
    near = verdicts[np.isin(verdicts["image_id"], court.jury.image_ids[rows])]
    standing, spoken = doubts_of(near[~are_flagged(near)]), set(near["image_id"].tolist())

    def usable(label_id: int, rows: Sequence[int]) -> Iterator[tuple[Claim, bool]]:
        for row in rows:
            image_id, drawn = int(court.jury.image_ids[row]), bool(court.jury.drawn[row])
            claim = Claim(image_id, Subject.BOX, label_id, tuple(court.boxes[row].tolist()))
            if claim in standing if drawn else image_id not in spoken:
                yield claim, drawn

    return [
        {
            label_id: list(islice(usable(label_id, rows.tolist()), EXAMPLES))
            for label_id, rows in one.nearest.items()
        }
        for one in diagnoses
    ]


def _crop(project: Project, image: Image, claim: Claim, drawn: bool, also: Box) -> FlagCrop:
    heading = Findings(project, image, Annotation(), [], [], [], []).heading()
    x0, y0, x1, y1 = (*map(min, claim.box[:2], also[:2]), *map(max, claim.box[2:], also[2:]))
    picture = picture_around(ImageView(**heading), (x0, y0, x1, y1))
    return FlagCrop(
        box=claim.box,
        window=picture.window,
        url=picture.url,
        image_id=image.id,
        image_name=image.path,
        label_id=claim.label_id,
        drawn=drawn,
    )
