"""Where a round goes wrong on the test images: curves, kinds of error, and confusions.

This is the only place that shows test images, and nothing here can change them.
"""

from collections import Counter
from urllib.parse import quote

import numpy as np
from sqlalchemy import Select, select

from capsight.core.boxes import Flags, Floats, Ints, iou
from capsight.core.errors import NotFoundError, NotReadyError
from capsight.core.words import Share
from capsight.db.tables import Image, Round, RoundImage
from capsight.evaluation.confusion import most_confused
from capsight.evaluation.error_kinds import TOUCH, ErrorKind
from capsight.evaluation.matching import NOTHING
from capsight.services.history.detail import label_scores
from capsight.services.history.examination import (
    Examination,
    load_examination,
    load_excuse,
    needs_examining,
)
from capsight.services.history.lineage import find_round, lineage
from capsight.services.history.views import (
    Axis,
    ConfusedImage,
    ConfusedImages,
    ConfusedPair,
    ConfusionCell,
    ErrorShare,
    RoundDiagnosis,
)
from capsight.services.home import Home
from capsight.services.originals import original_file
from capsight.services.pictures import encoded
from capsight.services.projects import find_project

MOST_LABELS = 12
PICTURE_SIDE = 960
_OTHER = -2
_CODES: dict[Axis, int] = {"other": _OTHER, "none": NOTHING}
_WORDS: dict[int, Axis] = {code: word for word, code in _CODES.items()}


def diagnose(home: Home, project_name: str, number: int, label: int | None) -> RoundDiagnosis:
    """Of one label, or as the mean over all. A label with too few boxes has only confusions."""
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_ = find_round(session, project, number)
        rival = lineage(session, project)[number].rival
    now = _examined(home, round_)
    before = load_examination(home, rival.folder) if rival else None
    supported = {i for i, (_, score) in label_scores(round_).items() if score["ap50"] is not None}

    def rows(examination: Examination) -> Flags:
        ids = examination.label_ids
        return np.full(len(ids), True) if label is None else (ids == label) & (label in supported)

    def mean(examination: Examination | None, part: str) -> list[float] | None:
        if examination is None or not rows(examination).any():
            return None
        values: Floats = getattr(examination, part)[rows(examination)]
        return [round(value, 3) for value in values.mean(axis=0).tolist()]

    costs, costs_before = mean(now, "costs"), mean(before, "costs")
    counts = now.counts[rows(now)].sum(axis=0).tolist()
    shown, true, found = _matrix(now, label)
    cells = Counter(zip(true.tolist(), found.tolist(), strict=True))
    # Pairs without any listed label are not this matrix's business, and would drown its colours.
    cells = Counter({cell: n for cell, n in cells.items() if max(cell) > NOTHING})
    others = [_OTHER] if any(_OTHER in cell for cell in cells) else []
    return RoundDiagnosis(
        precision=mean(now, "curves"),
        precision_before=mean(before, "curves"),
        errors=[
            ErrorShare(
                kind=kind,
                cost=costs[n],
                cost_before=costs_before[n] if costs_before else None,
                count=counts[n],
            )
            for n, kind in enumerate(ErrorKind)
            if costs
        ],
        axis=[_WORDS.get(code, code) for code in (*shown, *others, NOTHING)],
        cells=[
            ConfusionCell(true=_WORDS.get(row, row), found=_WORDS.get(column, column), count=count)
            for (row, column), count in cells.items()
        ],
    )


def confused_images(
    home: Home,
    project_name: str,
    number: int,
    label: int | None,
    cell: tuple[Axis, Axis],
    page: slice,
) -> ConfusedImages:
    """The images of one cell of the matrix that `diagnose` gives for `label`, surest first."""
    with home.db.read() as session:
        round_ = find_round(session, find_project(session, project_name), number)
        examination = _examined(home, round_)
        _, true, found = _matrix(examination, label)
        row, column = (_CODES.get(axis, axis) for axis in cell)
        pairs = np.flatnonzero((true == row) & (found == column))
        pairs = pairs[np.argsort(-examination.confidences[pairs], kind="stable")]
        owners = examination.image_ids[pairs]
        kept = set(session.scalars(_tested(round_)))
        ids = [image_id for image_id in dict.fromkeys(owners.tolist()) if image_id in kept]
        images = [session.get_one(Image, image_id) for image_id in ids[page]]
    address = f"/api/projects/{quote(project_name, safe='')}/rounds/{number}/test-images"
    items = [
        ConfusedImage(
            id=image.id,
            name=image.path,
            width=image.width,
            height=image.height,
            picture_url=f"{address}/{image.id}?v={image.digest[:16]}",
            pairs=[_pair(examination, pair, image) for pair in pairs[owners == image.id]],
            nearby=[
                _pair(examination, n, image) for n in _near(examination, pairs[owners == image.id])
            ],
        )
        for image in images
    ]
    return ConfusedImages(total=len(ids), items=items)


def tested_picture(home: Home, project_name: str, number: int, image_id: int) -> bytes:
    with home.db.read() as session:
        round_ = find_round(session, find_project(session, project_name), number)
        if session.scalar(_tested(round_).filter_by(image_id=image_id)) is None:
            raise NotFoundError(f"Round {number} has no test image {image_id}.")
        image = session.get_one(Image, image_id)
        path = original_file(session, image)
    return encoded(image, path, PICTURE_SIDE, quality=85)


def _tested(round_: Round) -> Select[int]:
    return select(RoundImage.image_id).filter_by(round_id=round_.id, share=Share.TEST)


def _examined(home: Home, round_: Round) -> Examination:
    if round_.map50 is None:
        raise NotFoundError(
            f"Round {round_.number} had too few test boxes for a score. Import a test split with "
            "boxes, or box more images and mark them complete. Then update."
        )
    if examination := load_examination(home, round_.folder):
        return examination
    if reason := load_excuse(home, round_.folder):
        raise NotFoundError(reason)
    if not needs_examining(home, round_.folder):
        raise NotFoundError(
            f"The files of round {round_.number} are gone. Restore them from a copy."
        )
    raise NotReadyError(
        f"Round {round_.number} is being run on its test images again, for its curves and errors. "
        "They will appear in a moment."
    )


def _matrix(examination: Examination, label: int | None) -> tuple[list[int], Ints, Ints]:
    """The labels to show, and each pair's row and column."""
    sides = examination.true_ids, examination.found_ids
    shown = most_confused(*sides, label, MOST_LABELS)
    true, found = (np.where(np.isin(ids, [*shown, NOTHING]), ids, _OTHER) for ids in sides)
    return shown, true, found


def _near(examination: Examination, pairs: Ints) -> Ints:
    """`pairs` are of one image and one cell. The side that a pair lacks overlaps nothing."""
    others = np.setdiff1d(
        np.flatnonzero(examination.image_ids == examination.image_ids[pairs[0]]), pairs
    )
    own, opposite = examination.true_boxes, examination.found_boxes
    if examination.true_ids[pairs[0]] == NOTHING:
        own, opposite = opposite, own
    elif examination.found_ids[pairs[0]] != NOTHING:
        return others[:0]
    near: Ints = others[(iou(opposite[others], own[pairs]) >= TOUCH).any(axis=1)]
    return near


def _pair(examination: Examination, pair: int, image: Image) -> ConfusedPair:
    sides = np.array([image.width, image.height] * 2)
    true, found = int(examination.true_ids[pair]), int(examination.found_ids[pair])
    boxed, detected = true != NOTHING, found != NOTHING
    return ConfusedPair(
        true_label_id=true if boxed else None,
        true_box=(examination.true_boxes[pair] * sides).round(1).tolist() if boxed else None,
        found_label_id=found if detected else None,
        found_box=(examination.found_boxes[pair] * sides).round(1).tolist() if detected else None,
        confidence=float(examination.confidences[pair]) if detected else None,
    )
